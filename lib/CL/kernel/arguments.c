/* Setting a kernel's arguments. A call that fails leaves the argument as it was. */
#include "kernel/kernel.h"
#include "memory/memory.h"
#include "memory/sampler.h"

#include <string.h>

/* One call of clSetKernelArg. */
struct setting {
  cl_kernel kernel;
  cl_uint index;
  const struct weir_argument_info *info;
  size_t size;
  const void *value;
};

static cl_int bind(const struct setting *setting, struct weir_binding binding, uint64_t word) {
  binding.is_set = true;
  binding.generation = binding.memory ? binding.memory->object.generation : 0;
  setting->kernel->bindings[setting->index] = binding;
  memcpy(setting->kernel->block + setting->info->offset, &word, sizeof word);
  return CL_SUCCESS;
}

static cl_int check_size(const struct setting *setting) {
  WEIR_REQUIRE(setting->size == setting->info->size, CL_INVALID_ARG_SIZE,
               "argument %u (%s) takes %u bytes, not %zu", setting->index, setting->info->name,
               setting->info->size, setting->size);
  return CL_SUCCESS;
}

static cl_int check_present(const struct setting *setting) {
  WEIR_REQUIRE(setting->value, CL_INVALID_ARG_VALUE, "the value of argument %u (%s) is NULL",
               setting->index, setting->info->name);
  return check_size(setting);
}

/* The application's pointer need not be aligned. */
static void *handle_in(const struct setting *setting) {
  void *handle = NULL;
  if (setting->value)
    memcpy((void *)&handle, setting->value, sizeof handle);
  return handle;
}

static cl_int check_context(const struct setting *setting, cl_mem memory) {
  WEIR_CHECK(memory, weir_memory_kind);
  WEIR_REQUIRE(memory->context == setting->kernel->program->context, CL_INVALID_CONTEXT,
               "the memory object is of another context than the kernel");
  return CL_SUCCESS;
}

static cl_int set_value(const struct setting *setting) {
  WEIR_TRY(check_present(setting));
  memcpy(setting->kernel->block + setting->info->offset, setting->value, setting->size);
  setting->kernel->bindings[setting->index].is_set = true;
  return CL_SUCCESS;
}

static cl_int set_buffer(const struct setting *setting) {
  WEIR_TRY(check_size(setting));
  cl_mem buffer = handle_in(setting);
  if (!buffer)
    return bind(setting, (struct weir_binding){0}, 0);
  WEIR_TRY(check_context(setting, buffer));
  WEIR_REQUIRE(buffer->type == CL_MEM_OBJECT_BUFFER, CL_INVALID_MEM_OBJECT,
               "argument %u (%s) takes a buffer, not an image", setting->index,
               setting->info->name);
  return bind(setting, (struct weir_binding){.memory = buffer}, (uintptr_t)buffer->data);
}

static cl_int set_local(const struct setting *setting) {
  WEIR_REQUIRE(!setting->value, CL_INVALID_ARG_VALUE, "local argument %u (%s) takes no value",
               setting->index, setting->info->name);
  return bind(setting, (struct weir_binding){.local_bytes = setting->size}, 0);
}

static cl_int set_image(const struct setting *setting) {
  WEIR_REQUIRE(setting->value, CL_INVALID_MEM_OBJECT, "the image of argument %u (%s) is NULL",
               setting->index, setting->info->name);
  WEIR_TRY(check_size(setting));
  cl_mem image = handle_in(setting);
  WEIR_TRY(check_context(setting, image));
  const struct weir_argument_info *info = setting->info;
  WEIR_REQUIRE(image->type == info->image_type, CL_INVALID_MEM_OBJECT,
               "argument %u (%s) takes an %s", setting->index, info->name, info->type_name);
  bool reads = info->access_qualifier != CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  bool writes = info->access_qualifier != CL_KERNEL_ARG_ACCESS_READ_ONLY;
  WEIR_REQUIRE(!(image->flags & CL_MEM_WRITE_ONLY && !writes) &&
                   !(image->flags & CL_MEM_READ_ONLY && !reads),
               CL_INVALID_ARG_VALUE, "the image's flags forbid the access of argument %u (%s)",
               setting->index, info->name);
  return bind(setting, (struct weir_binding){.memory = image}, (uintptr_t)&image->image);
}

static cl_int set_sampler(const struct setting *setting) {
  WEIR_TRY(check_size(setting));
  cl_sampler sampler = handle_in(setting);
  WEIR_CHECK(sampler, weir_sampler_kind);
  WEIR_TOLERATE(weir_sampler_context(sampler) == setting->kernel->program->context,
                CL_INVALID_CONTEXT, "the sampler is of another context than the kernel");
  return bind(setting, (struct weir_binding){0}, weir_sampler_bits(sampler));
}

static cl_int find_argument(struct setting *setting) {
  WEIR_CHECK(setting->kernel, weir_kernel_kind);
  const struct weir_kernel_info *info = setting->kernel->info;
  WEIR_REQUIRE(setting->index < info->argument_count, CL_INVALID_ARG_INDEX,
               "%s has %u arguments, so none with index %u", info->name, info->argument_count,
               setting->index);
  setting->info = &info->arguments[setting->index];
  return CL_SUCCESS;
}

cl_int weir_set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
  struct setting setting = {kernel, index, NULL, size, value};
  WEIR_TRY(find_argument(&setting));
  switch (setting.info->kind) {
  case WEIR_ARGUMENT_GLOBAL:
  case WEIR_ARGUMENT_CONSTANT:
    return set_buffer(&setting);
  case WEIR_ARGUMENT_LOCAL:
    return set_local(&setting);
  case WEIR_ARGUMENT_IMAGE:
    return set_image(&setting);
  case WEIR_ARGUMENT_SAMPLER:
    return set_sampler(&setting);
  default:
    return set_value(&setting);
  }
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void *arg_value) {
  WEIR_ENTER();
  return weir_set_argument(kernel, arg_index, arg_size, arg_value);
}

cl_int weir_set_pointer(cl_kernel kernel, cl_uint index, const void *pointer) {
  struct setting setting = {.kernel = kernel, .index = index};
  WEIR_TRY(find_argument(&setting));
  WEIR_REQUIRE(setting.info->kind == WEIR_ARGUMENT_GLOBAL ||
                   setting.info->kind == WEIR_ARGUMENT_CONSTANT,
               CL_INVALID_ARG_VALUE, "argument %u (%s) is no global or constant pointer", index,
               setting.info->name);
  return bind(&setting, (struct weir_binding){.is_svm = true}, (uintptr_t)pointer);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void *arg_value) {
  WEIR_ENTER();
  return weir_set_pointer(kernel, arg_index, arg_value);
}

cl_int clSetKernelArgMemPointerINTEL(cl_kernel kernel, cl_uint arg_index, const void *arg_value) {
  WEIR_ENTER();
  return weir_set_pointer(kernel, arg_index, arg_value);
}

/* The number of arguments, if all are set. */
static uint32_t first_unset(cl_kernel kernel) {
  uint32_t index = 0;
  while (index < kernel->info->argument_count && kernel->bindings[index].is_set)
    index++;
  return index;
}

bool weir_has_all_arguments(cl_kernel kernel) {
  return first_unset(kernel) == kernel->info->argument_count;
}

cl_int weir_check_arguments_set(cl_kernel kernel) {
  uint32_t index = first_unset(kernel);
  WEIR_REQUIRE(index == kernel->info->argument_count, CL_INVALID_KERNEL_ARGS,
               "argument %u (%s) has not been set", index, kernel->info->arguments[index].name);
  return CL_SUCCESS;
}

static void set_indirect(cl_kernel kernel, enum weir_indirect_access access, bool is_allowed) {
  kernel->indirect_access = (kernel->indirect_access & ~access) | (is_allowed ? access : 0);
}

static cl_int set_indirect_list(cl_kernel kernel, enum weir_indirect_access access, size_t size,
                                const void *pointers) {
  WEIR_REQUIRE((pointers || !size) && size % sizeof(void *) == 0, CL_INVALID_VALUE,
               "the value must be an array of pointers");
  set_indirect(kernel, access, size > 0);
  return CL_SUCCESS;
}

static cl_int set_indirect_flag(cl_kernel kernel, enum weir_indirect_access access, size_t size,
                                const cl_bool *flag) {
  WEIR_REQUIRE(flag && size == sizeof *flag, CL_INVALID_VALUE, "the value must be a cl_bool");
  set_indirect(kernel, access, *flag != CL_FALSE);
  return CL_SUCCESS;
}

cl_int weir_set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                          const void *value) {
  switch (name) {
  case CL_KERNEL_EXEC_INFO_SVM_PTRS:
    return set_indirect_list(kernel, WEIR_INDIRECT_SVM_LIST, size, value);
  case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    return set_indirect_flag(kernel, WEIR_INDIRECT_SYSTEM, size, value);
  case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
    return set_indirect_list(kernel, WEIR_INDIRECT_USM_LIST, size, value);
  case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
    return set_indirect_flag(kernel, WEIR_INDIRECT_HOST, size, value);
  case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
    return set_indirect_flag(kernel, WEIR_INDIRECT_DEVICE, size, value);
  case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
    return set_indirect_flag(kernel, WEIR_INDIRECT_SHARED, size, value);
  default:
    return WEIR_FAIL(CL_INVALID_VALUE, "there is no setting 0x%x", name);
  }
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name,
                           size_t param_value_size, const void *param_value) {
  WEIR_ENTER();
  WEIR_CHECK(kernel, weir_kernel_kind);
  return weir_set_exec_info(kernel, param_name, param_value_size, param_value);
}
