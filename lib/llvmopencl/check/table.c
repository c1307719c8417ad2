/* The table of a checked kernel's objects and sites (struct weir_check_table). */
#include "llvmopencl/check/checker.h"

uint32_t weir_add_text(struct weir_checker *checker, const char *text, size_t length) {
  uint32_t offset = checker->text.count;
  for (size_t i = 0; i <= length; i++)
    weir_push(checker->ir->pool, checker->text, i < length ? text[i] : '\0');
  return offset;
}

static uint32_t file_name(struct weir_checker *checker, LLVMMetadataRef file) {
  if (!file)
    return 0;
  uintptr_t known = (uintptr_t)weir_get(&checker->files, file);
  if (!known) {
    unsigned length = 0;
    const char *name = LLVMDIFileGetFilename(file, &length);
    known = weir_add_text(checker, name, length) + 1;
    weir_put(checker->ir->pool, &checker->files, file, (void *)known);
  }
  return (uint32_t)known - 1;
}

static struct weir_source_place place_of(struct weir_checker *checker, LLVMMetadataRef location) {
  return (struct weir_source_place){
      file_name(checker, LLVMDIScopeGetFile(LLVMDILocationGetScope(location))),
      LLVMDILocationGetLine(location), LLVMDILocationGetColumn(location)};
}

/* Built-ins have no lines of their own, so their accesses have the place of the call. */
uint32_t weir_add_site(struct weir_checker *checker, LLVMValueRef at, struct weir_site site) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(at);
  if (location)
    site.place = place_of(checker, location);
  /* The outermost call is the one that Clang makes from a kernel's entry to its body. */
  while (location && (location = LLVMDILocationGetInlinedAt(location)) &&
         LLVMDILocationGetInlinedAt(location))
    site.call = place_of(checker, location);
  weir_push(checker->ir->pool, checker->sites, site);
  return checker->sites.count - 1;
}

LLVMValueRef weir_define_table(struct weir_checker *checker) {
  struct weir_ir *ir = checker->ir;
  struct weir_check_table header = {checker->objects.count, checker->sites.count};
  const struct {
    const void *data;
    size_t size;
  } parts[] = {
      {&header, sizeof header},
      {checker->objects.at, header.object_count * sizeof *checker->objects.at},
      {checker->sites.at, header.site_count * sizeof *checker->sites.at},
      {checker->text.at, checker->text.count},
  };
  enum {
    PART_COUNT = sizeof parts / sizeof *parts
  };
  LLVMValueRef strings[PART_COUNT];
  for (unsigned i = 0; i < PART_COUNT; i++)
    strings[i] = LLVMConstStringInContext2(ir->context, parts[i].data, parts[i].size, true);
  LLVMValueRef contents = LLVMConstStructInContext(ir->context, strings, PART_COUNT, true);
  LLVMValueRef table = LLVMAddGlobalInAddressSpace(ir->module, LLVMTypeOf(contents),
                                                   "weir.check_table", WEIR_CONSTANT_SPACE);
  LLVMSetInitializer(table, contents);
  LLVMSetGlobalConstant(table, true);
  LLVMSetLinkage(table, LLVMPrivateLinkage);
  LLVMSetAlignment(table, _Alignof(struct weir_checked_object));
  return table;
}
