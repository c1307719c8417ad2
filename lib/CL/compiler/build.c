/* Building, compiling and linking: from sources and containers to a container. */
#include "compiler/fetch.h"

#include "profile/profile.h"
#include "settings.h"
#include "waiting.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* By enum weir_request_kind. */
static const struct {
  cl_int bad_options;
  cl_int failure;
} ERRORS[] = {
    [WEIR_REQUEST_BUILD] = {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE},
    [WEIR_REQUEST_COMPILE] = {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE},
    [WEIR_REQUEST_LINK] = {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE},
};

static cl_int take_reply(const struct weir_reply *reply, enum weir_request_kind kind,
                         struct weir_build_result *result) {
  result->log = strdup(reply->log);
  if (!result->log)
    return CL_OUT_OF_HOST_MEMORY;
  if (reply->outcome == WEIR_OUTCOME_BAD_OPTIONS)
    return ERRORS[kind].bad_options;
  result->container = weir_container_open(reply->output.data, reply->output.size);
  if (result->container)
    return CL_SUCCESS;
  return errno == ENOMEM ? CL_OUT_OF_HOST_MEMORY : ERRORS[kind].failure;
}

static cl_int build(const struct weir_request *request, struct weir_build_result *result) {
  *result = (struct weir_build_result){0};
  const char *added = weir_settings()->compiler.build_options;
  char *options = NULL;
  if (added && asprintf(&options, "%s %s", request->options ? request->options : "", added) < 0)
    return CL_OUT_OF_HOST_MEMORY;
  struct weir_request whole = *request;
  whole.options = options ? options : request->options;
  struct weir_fetched fetched = {0};
  uint64_t started = weir_now_ns();
  cl_int status = weir_fetch(&whole, NULL, &fetched)
                      ? take_reply(&fetched.reply, request->kind, result)
                      : CL_OUT_OF_HOST_MEMORY;
  if (weir_settings()->profile)
    weir_profile_program(started, fetched.is_cached);
  weir_owner_release(&fetched.owner);
  free(options);
  return status;
}

cl_int weir_build_source(struct weir_bytes source, const char *options,
                         struct weir_build_result *result) {
  return build(
      &(struct weir_request){.kind = WEIR_REQUEST_BUILD, .options = options, .source = source},
      result);
}

cl_int weir_build_binary(const struct weir_container *binary, const char *options,
                         struct weir_build_result *result) {
  struct weir_bytes input = binary->stored;
  /* An executable needs the compiler only to judge options that it has not seen. */
  if (binary->type == WEIR_BINARY_EXECUTABLE && !weir_settings()->compiler.build_options &&
      (!options || !*options || strcmp(options, binary->options) == 0)) {
    *result = (struct weir_build_result){0};
    return take_reply(&(struct weir_reply){.log = "", .output = input}, WEIR_REQUEST_BUILD, result);
  }
  return build(
      &(struct weir_request){
          .kind = WEIR_REQUEST_BUILD, .options = options, .input_count = 1, .inputs = &input},
      result);
}

cl_int weir_compile_source(struct weir_bytes source, const char *options,
                           const struct weir_source_file *headers, size_t header_count,
                           struct weir_build_result *result) {
  return build(&(struct weir_request){.kind = WEIR_REQUEST_COMPILE,
                                      .options = options,
                                      .source = source,
                                      .header_count = (uint32_t)header_count,
                                      .headers = (struct weir_source_file *)headers},
               result);
}

cl_int weir_link_binaries(const struct weir_container *const *inputs, size_t input_count,
                          const char *options, struct weir_build_result *result) {
  struct weir_request request = {.kind = WEIR_REQUEST_LINK,
                                 .options = options,
                                 .input_count = (uint32_t)input_count,
                                 .inputs = calloc(input_count, sizeof *request.inputs)};
  if (!request.inputs) {
    *result = (struct weir_build_result){0};
    return CL_OUT_OF_HOST_MEMORY;
  }
  for (size_t i = 0; i < input_count; i++)
    request.inputs[i] = inputs[i]->stored;
  cl_int status = build(&request, result);
  free(request.inputs);
  return status;
}
