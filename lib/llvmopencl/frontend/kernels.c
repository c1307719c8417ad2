/* Describes each kernel and its arguments, from the metadata that Clang leaves on it. */
#include "llvmopencl/frontend/kernels.h"

#include "llvmopencl/base/arguments.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/base/ir.h"
#include "llvmopencl/base/metadata.h"
#include "llvmopencl/frontend/factors.h"
#include "llvmopencl/frontend/reach.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>
#include <weir/features.h>
#include <weir/launch.h>

struct named_value {
  const char *name;
  uint32_t value;
};

static const struct named_value IMAGE_TYPES[] = {
    {"image1d_t", CL_MEM_OBJECT_IMAGE1D},
    {"image1d_array_t", CL_MEM_OBJECT_IMAGE1D_ARRAY},
    {"image1d_buffer_t", CL_MEM_OBJECT_IMAGE1D_BUFFER},
    {"image2d_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image2d_depth_t", CL_MEM_OBJECT_IMAGE2D},
    {"image2d_array_depth_t", CL_MEM_OBJECT_IMAGE2D_ARRAY},
    {"image3d_t", CL_MEM_OBJECT_IMAGE3D},
    {NULL, 0},
};

static const struct named_value ACCESS_QUALIFIERS[] = {
    {"read_only", CL_KERNEL_ARG_ACCESS_READ_ONLY},
    {"write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY},
    {"read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE},
    {NULL, CL_KERNEL_ARG_ACCESS_NONE},
};

/* By the number of the SPIR address space. */
static const struct {
  enum weir_argument_kind kind;
  uint32_t qualifier;
} ADDRESS_SPACES[] = {
    {WEIR_ARGUMENT_VALUE, CL_KERNEL_ARG_ADDRESS_PRIVATE},
    {WEIR_ARGUMENT_GLOBAL, CL_KERNEL_ARG_ADDRESS_GLOBAL},
    {WEIR_ARGUMENT_CONSTANT, CL_KERNEL_ARG_ADDRESS_CONSTANT},
    {WEIR_ARGUMENT_LOCAL, CL_KERNEL_ARG_ADDRESS_LOCAL},
};

enum {
  MAX_ARGUMENT_BLOCK = 1 << 24
};

static uint32_t value_named(const struct named_value *table, const char *name) {
  while (table->name && strcmp(table->name, name) != 0)
    table++;
  return table->value;
}

static const char *attached_text(struct weir_build *build, LLVMValueRef kernel, const char *name,
                                 unsigned index) {
  unsigned length;
  const char *text = LLVMGetMDString(weir_attached_value(kernel, name, index), &length);
  return weir_owned_text(&build->owner, "%.*s", (int)length, text);
}

/* 0 if there is no such node. */
static uint32_t attached_number(LLVMValueRef kernel, const char *name, unsigned index) {
  LLVMValueRef value = weir_attached_value(kernel, name, index);
  return value ? (uint32_t)LLVMConstIntGetZExtValue(value) : 0;
}

static uint32_t type_qualifier(const char *words) {
  return (strstr(words, "const") ? CL_KERNEL_ARG_TYPE_CONST : 0) |
         (strstr(words, "restrict") ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
         (strstr(words, "volatile") ? CL_KERNEL_ARG_TYPE_VOLATILE : 0);
}

static bool describe_argument(struct weir_build *build, LLVMValueRef kernel, unsigned index,
                              struct weir_argument_info *argument) {
  uint32_t space = attached_number(kernel, "kernel_arg_addr_space", index);
  const char *base_type = attached_text(build, kernel, "kernel_arg_base_type", index);
  *argument = (struct weir_argument_info){
      .name = attached_text(build, kernel, "kernel_arg_name", index),
      .type_name = attached_text(build, kernel, "kernel_arg_type", index),
      .kind = ADDRESS_SPACES[space % 4].kind,
      .address_qualifier = ADDRESS_SPACES[space % 4].qualifier,
      .access_qualifier = value_named(
          ACCESS_QUALIFIERS, attached_text(build, kernel, "kernel_arg_access_qual", index)),
      .type_qualifier = type_qualifier(attached_text(build, kernel, "kernel_arg_type_qual", index)),
      .image_type = value_named(IMAGE_TYPES, base_type),
      .size = sizeof(uint64_t)};
  if (argument->image_type != 0) {
    argument->kind = WEIR_ARGUMENT_IMAGE;
  } else if (strcmp(base_type, "sampler_t") == 0) {
    argument->kind = WEIR_ARGUMENT_SAMPLER;
  } else if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetParam(kernel, index))) == LLVMTargetExtTypeKind) {
    weir_build_error(build, kernel, "the device does not support the type of the argument '%s'",
                     argument->name);
    return false;
  } else if (argument->kind == WEIR_ARGUMENT_VALUE) {
    uint64_t size = weir_argument_bytes(LLVMGetParam(kernel, index));
    argument->size = size < MAX_ARGUMENT_BLOCK ? (uint32_t)size : MAX_ARGUMENT_BLOCK;
  }
  return true;
}

static bool describe_arguments(struct weir_build *build, LLVMValueRef kernel,
                               struct weir_kernel_info *info) {
  info->argument_count = LLVMCountParams(kernel);
  info->arguments = weir_owned_array(&build->owner, info->argument_count, sizeof *info->arguments);
  for (unsigned i = 0; i < info->argument_count; i++) {
    struct weir_argument_info *argument = &info->arguments[i];
    if (!describe_argument(build, kernel, i, argument))
      return false;
    argument->offset = info->argument_bytes;
    uint64_t next = weir_next_argument(LLVMGetParam(kernel, i), argument->offset);
    info->argument_bytes = (uint32_t)next;
    if (next >= MAX_ARGUMENT_BLOCK) {
      weir_build_error(build, kernel, "the arguments of '%s' take %d MiB or more", info->name,
                       MAX_ARGUMENT_BLOCK >> 20);
      return false;
    }
  }
  return true;
}

static void print_type_hint(FILE *out, LLVMTypeRef type, bool is_signed) {
  static const char *const INTEGERS[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
  LLVMTypeRef element = component_type(type);
  LLVMTypeKind kind = LLVMGetTypeKind(element);
  if (kind == LLVMIntegerTypeKind)
    fprintf(out, "%s%s", is_signed ? "" : "u", INTEGERS[LLVMGetIntTypeWidth(element) / 8 % 9]);
  else
    fputs(kind == LLVMDoubleTypeKind ? "double" : kind == LLVMHalfTypeKind ? "half" : "float", out);
  if (is_vector(type))
    fprintf(out, "%u", LLVMGetVectorSize(type));
}

static const char *attributes_of(struct weir_build *build, LLVMValueRef kernel) {
  char *text;
  size_t size;
  FILE *out = weir_checked(open_memstream(&text, &size));
  static const char *const SIZES[] = {"reqd_work_group_size", "work_group_size_hint"};
  for (size_t i = 0; i < 2; i++)
    if (weir_attached_value(kernel, SIZES[i], 0))
      fprintf(out, " %s(%u,%u,%u)", SIZES[i], attached_number(kernel, SIZES[i], 0),
              attached_number(kernel, SIZES[i], 1), attached_number(kernel, SIZES[i], 2));
  LLVMValueRef hint = weir_attached_value(kernel, "vec_type_hint", 0);
  if (hint) {
    fputs(" vec_type_hint(", out);
    print_type_hint(out, LLVMTypeOf(hint), attached_number(kernel, "vec_type_hint", 1));
    fputc(')', out);
  }
  uint32_t sub_group_size = attached_number(kernel, "intel_reqd_sub_group_size", 0);
  if (sub_group_size != 0)
    fprintf(out, " intel_reqd_sub_group_size(%u)", sub_group_size);
  fclose(out);
  weir_checked(weir_owner_adopt(&build->owner, text));
  return size > 0 ? text + 1 : text;
}

static bool has_uniform_groups(LLVMValueRef kernel) {
  static const char KEY[] = "uniform-work-group-size";
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(kernel, LLVMAttributeFunctionIndex, KEY, sizeof KEY - 1);
  unsigned length;
  return attribute && *LLVMGetStringAttributeValue(attribute, &length) == 't';
}

#define IS_SIZE(offered) || size == (offered)
#define NAME_SIZE(offered) " " #offered

static bool check_sub_group_size(struct weir_build *build, LLVMValueRef kernel, uint32_t size) {
  if (size == 0 WEIR_SUB_GROUP_SIZES(IS_SIZE))
    return true;
  weir_build_error(build, kernel,
                   "there are no sub-groups of %u; the sizes are" WEIR_SUB_GROUP_SIZES(NAME_SIZE),
                   size);
  return false;
}

/* Kernels for Intel's GPUs, as OpenCV's products of matrices, ask for rows of 8 and take each for a
 * sub-group without saying so. */
static void assume_rows_of_eight(LLVMValueRef kernel, struct weir_kernel_info *info) {
  if (info->sub_group_size || info->required_size[0] != 8)
    return;
  info->sub_group_size = 8;
  weir_attach_value(kernel, "intel_reqd_sub_group_size",
                    weir_attached_value(kernel, "reqd_work_group_size", 0));
}

static bool describe_kernel(struct weir_build *build, LLVMValueRef kernel,
                            struct weir_kernel_info *info) {
  info->name = weir_name(kernel);
  info->source_name = weir_build_source_name(build, kernel);
  info->attributes = attributes_of(build, kernel);
  info->flags = has_uniform_groups(kernel) ? WEIR_KERNEL_UNIFORM_GROUPS : 0;
  for (unsigned i = 0; i < 3; i++)
    info->required_size[i] = attached_number(kernel, "reqd_work_group_size", i);
  info->sub_group_size = attached_number(kernel, "intel_reqd_sub_group_size", 0);
  if (weir_reach_kernel(kernel, info))
    assume_rows_of_eight(kernel, info);
  info->factors = weir_find_factors(kernel);
  return check_sub_group_size(build, kernel, info->sub_group_size) &&
         describe_arguments(build, kernel, info);
}

bool weir_is_source_kernel(LLVMValueRef function) {
  return !LLVMIsDeclaration(function) &&
         LLVMGetFunctionCallConv(function) == LLVMSPIRKERNELCallConv;
}

bool weir_describe_kernels(struct weir_build *build, struct weir_container *contents) {
  bool described = true;
  foreach_function (f, build->module) {
    if (!weir_is_source_kernel(f))
      continue;
    struct weir_kernel_info info = {0};
    described &= describe_kernel(build, f, &info);
    WEIR_APPEND(contents->kernels, contents->kernel_count, info);
  }
  if (contents->kernels)
    weir_checked(weir_owner_adopt(&build->owner, contents->kernels));
  return described;
}
