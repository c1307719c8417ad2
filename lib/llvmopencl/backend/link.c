/* Links with lld, from memory to memory.
 *
 * No library is read: neither its development files nor the target's copy need be on this machine.
 * lld learns the name of each one that the code calls from an empty shared object of that name,
 * and the dynamic loader finds the symbols. */
#include "llvmopencl/backend/link.h"

#include "format/file.h"
#include "llvmopencl/backend/generate.h"
#include "llvmopencl/bridge/lld.h"

#include <elf.h>
#include <errno.h>
#include <llvm-c/Core.h>
#include <string.h>
#include <unistd.h>

/* The first prefix that fits a symbol names its library. */
static const struct {
  const char *prefix;
  const char *name;
} LIBRARIES[] = {
    {"Sleef_", "libsleef.so.3"}, {"_ZGV", "libmvec.so.1"}, {"mem", "libc.so.6"},
    {"abort", "libc.so.6"},      {"_setjmp", "libc.so.6"}, {"_longjmp", "libc.so.6"},
    {"dprintf", "libc.so.6"},    {"__", "libgcc_s.so.1"},  {"", "libm.so.6"},
};

enum {
  LIBRARY_COUNT = sizeof LIBRARIES / sizeof *LIBRARIES,
  MAX_FILES = 2 + LIBRARY_COUNT
};

static const char *const OPTIONS[] = {
    "-shared",        "-Bsymbolic",       "--threads=1",    "--build-id=fast",
    "--eh-frame-hdr", "--hash-style=gnu", "--no-rosegment", "-znoexecstack",
};

enum {
  OPTION_COUNT = sizeof OPTIONS / sizeof *OPTIONS
};

static void note_library(const char *symbol, bool needed[LIBRARY_COUNT]) {
  size_t i = 0;
  while (strncmp(symbol, LIBRARIES[i].prefix, strlen(LIBRARIES[i].prefix)) != 0)
    i++;
  needed[i] = true;
}

/* From the object's own symbols, since the code generator makes calls that the module lacks. */
static void find_libraries(const char *object, bool needed[LIBRARY_COUNT]) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)object;
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(object + header->e_shoff);
  for (const Elf64_Shdr *table = sections; table < sections + header->e_shnum; table++) {
    if (table->sh_type != SHT_SYMTAB)
      continue;
    const Elf64_Sym *symbols = (const Elf64_Sym *)(object + table->sh_offset);
    const char *names = object + sections[table->sh_link].sh_offset;
    for (size_t i = table->sh_info; i < table->sh_size / sizeof *symbols; i++)
      if (symbols[i].st_shndx == SHN_UNDEF)
        note_library(names + symbols[i].st_name, needed);
  }
}

struct empty_library {
  Elf64_Ehdr header;
  Elf64_Shdr sections[4];
  Elf64_Sym no_symbol;
  Elf64_Dyn dynamic[2];
  char strings[64];
};

#define SECTION(type, member, ...)                                                                 \
  {.sh_type = (type),                                                                              \
   .sh_offset = offsetof(struct empty_library, member),                                            \
   .sh_size = sizeof((struct empty_library *)NULL)->member,                                        \
   __VA_ARGS__}

static int open_empty_library(const char *name, enum weir_architecture architecture) {
  struct empty_library library = {
      .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB,
                             EV_CURRENT},
                 .e_type = ET_DYN,
                 .e_machine = architecture == WEIR_X86_64 ? EM_X86_64 : EM_AARCH64,
                 .e_version = EV_CURRENT,
                 .e_shoff = offsetof(struct empty_library, sections),
                 .e_ehsize = sizeof(Elf64_Ehdr),
                 .e_shentsize = sizeof(Elf64_Shdr),
                 .e_shnum = 4},
      .sections = {{0},
                   SECTION(SHT_STRTAB, strings, .sh_addralign = 1),
                   SECTION(SHT_DYNSYM, no_symbol, .sh_link = 1, .sh_info = 1,
                           .sh_entsize = sizeof(Elf64_Sym)),
                   SECTION(SHT_DYNAMIC, dynamic, .sh_link = 1, .sh_entsize = sizeof(Elf64_Dyn))},
      .dynamic = {{.d_tag = DT_SONAME, .d_un.d_val = 1}}};
  snprintf(library.strings + 1, sizeof library.strings - 1, "%s", name);
  return weir_memory_file(name, (struct weir_bytes){&library, sizeof library});
}

/* lld makes any other output by renaming a file into place, which needs a folder to write in. */
static bool link_through_stdout(const char *const *arguments, size_t count, int output, FILE *log) {
  int saved = dup(STDOUT_FILENO);
  dup2(output, STDOUT_FILENO);
  bool is_linked = weir_lld_link(arguments, count, log);
  if (saved >= 0) {
    dup2(saved, STDOUT_FILENO);
    close(saved);
  }
  return is_linked;
}

/* The first file is the output. */
static LLVMMemoryBufferRef link_files(const int *files, size_t count, FILE *log) {
  const char *arguments[OPTION_COUNT + MAX_FILES];
  char paths[MAX_FILES][32];
  memcpy(arguments, OPTIONS, sizeof OPTIONS);
  for (size_t i = 0; i < count; i++) {
    if (files[i] < 0) {
      fprintf(log, "error: cannot make a file for the linker: %s\n", strerror(errno));
      return NULL;
    }
    snprintf(paths[i], sizeof paths[i], "/proc/self/fd/%d", files[i]);
    arguments[OPTION_COUNT + i] = i == 0 ? "--output=-" : paths[i];
  }
  LLVMMemoryBufferRef shared = NULL;
  char *message = NULL;
  if (link_through_stdout(arguments, OPTION_COUNT + count, files[0], log) &&
      LLVMCreateMemoryBufferWithContentsOfFile(paths[0], &shared, &message))
    fprintf(log, "error: cannot read the linker's output: %s\n", message);
  LLVMDisposeMessage(message);
  return shared;
}

LLVMMemoryBufferRef weir_link_shared_object(LLVMMemoryBufferRef object,
                                            const struct weir_target *target, FILE *log) {
  bool needed[LIBRARY_COUNT] = {false};
  find_libraries(LLVMGetBufferStart(object), needed);
  int files[MAX_FILES] = {weir_memory_file("kernel.so", (struct weir_bytes){0}),
                          weir_memory_file("kernel.o", weir_buffer_bytes(object))};
  size_t count = 2;
  for (size_t i = 0; i < LIBRARY_COUNT; i++)
    if (needed[i])
      files[count++] = open_empty_library(LIBRARIES[i].name, target->architecture);
  LLVMMemoryBufferRef shared = link_files(files, count, log);
  for (size_t i = 0; i < count; i++)
    if (files[i] >= 0)
      close(files[i]);
  return shared;
}
