/* Programs from SPIR-V, and their specialisation constants. */
#include "format/spirv.h"
#include "program/program.h"

#include <stdlib.h>
#include <string.h>

static uint32_t *copy_of(const void *words, size_t bytes) {
  uint32_t *copy = malloc(bytes);
  return copy ? memcpy(copy, words, bytes) : NULL;
}

static cl_int take_module(cl_program program, const void *il, size_t length) {
  program->il = copy_of(il, length);
  program->il_bytes = length;
  if (!program->il)
    return WEIR_NO_MEMORY();
  const char *fault = weir_spirv_frame_fault((struct weir_bytes){program->il, length});
  WEIR_REQUIRE(!fault, CL_INVALID_VALUE, "the module %s", fault);
  return CL_SUCCESS;
}

static cl_int create_with_il(cl_context context, const void *il, size_t length,
                             cl_program *program) {
  WEIR_CHECK(context, weir_context_kind);
  WEIR_REQUIRE(il && length, CL_INVALID_VALUE, "the module is empty");
  cl_program created = NULL;
  WEIR_TRY(weir_create_program(context, 0, NULL, &created));
  cl_int error = take_module(created, il, length);
  if (error == CL_SUCCESS)
    *program = created;
  else
    weir_discard(created);
  return error;
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length,
                                 cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_program program = NULL;
  weir_set_error(errcode_ret, create_with_il(context, il, length, &program));
  return program;
}

static cl_int specialise(cl_program program, cl_uint id, struct weir_bytes value) {
  if (!program->specialised && !(program->specialised = copy_of(program->il, program->il_bytes)))
    return WEIR_NO_MEMORY();
  enum weir_specialisation outcome =
      weir_spirv_specialise(program->specialised, program->il_bytes / sizeof(uint32_t), id, value);
  WEIR_REQUIRE(outcome != WEIR_NO_SUCH_CONSTANT, CL_INVALID_SPEC_ID,
               "the module has no constant with the SpecId %u", id);
  WEIR_REQUIRE(outcome != WEIR_WRONG_CONSTANT_SIZE, CL_INVALID_VALUE,
               "constant %u does not have %zu bytes", id, value.size);
  return CL_SUCCESS;
}

cl_int clSetProgramSpecializationConstant(cl_program program, cl_uint spec_id, size_t spec_size,
                                          const void *spec_value) {
  WEIR_ENTER();
  WEIR_CHECK(program, weir_program_kind);
  WEIR_REQUIRE(program->il, CL_INVALID_PROGRAM, "the program was not created from SPIR-V");
  WEIR_REQUIRE(spec_value, CL_INVALID_VALUE, "the value is NULL");
  pthread_mutex_lock(&program->lock);
  cl_int error = specialise(program, spec_id, (struct weir_bytes){spec_value, spec_size});
  pthread_mutex_unlock(&program->lock);
  return error;
}

uint32_t *weir_specialised_module(cl_program program) {
  pthread_mutex_lock(&program->lock);
  uint32_t *copy =
      copy_of(program->specialised ? program->specialised : program->il, program->il_bytes);
  pthread_mutex_unlock(&program->lock);
  return copy;
}
