/* Answers one request. Only the target outlives it, so the server's memory stays flat. */
#include "llvmopencl/server/answer.h"

#include "format/spirv.h"
#include "llvmopencl/backend/generate.h"
#include "llvmopencl/backend/targets.h"
#include "llvmopencl/base/checked.h"
#include "llvmopencl/bridge/debug_info.h"
#include "llvmopencl/frontend/build.h"

#include <llvm-c/Core.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct answer {
  const struct weir_request *request;
  const char *architecture;
  weir_reply_sink *sink;
  struct weir_build build;
  struct weir_options options;
  struct weir_container **inputs;
  /* The output: one of these. */
  struct weir_container *container;
  LLVMMemoryBufferRef code;
};

/* A target machine keeps tables that take a while to fill, so the last one is kept. */
static const struct weir_target *target_for(const char *architecture, const char *cpu,
                                            bool optimising, FILE *log) {
  static struct {
    struct weir_target target;
    char *cpu;
    bool optimising;
  } last;
  if (last.target.machine && last.optimising == optimising && strcmp(last.cpu, cpu) == 0)
    return &last.target;
  weir_target_release(&last.target);
  free(last.cpu);
  last.cpu = weir_checked(strdup(cpu));
  last.optimising = optimising;
  return weir_target_create(&last.target, architecture, cpu, optimising, log) ? &last.target : NULL;
}

static void announce(void *listener, const struct weir_code *outline) {
  const struct answer *answer = listener;
  answer->sink(&(struct weir_reply){.outcome = WEIR_OUTCOME_UNDER_WAY,
                                    .output = {outline, WEIR_OUTLINE_BYTES}});
}

static bool make_code(struct answer *answer) {
  const struct weir_request *request = answer->request;
  FILE *log = answer->build.log;
  if (request->input_count != 1)
    return false;
  const struct weir_container *program = answer->inputs[0];
  uint32_t flags = request->variant.flags | program->variant_flags;
  struct weir_job job = {.kernel = request->kernel,
                         .variant = request->variant,
                         .target = target_for(answer->architecture, request->cpu,
                                              !(flags & WEIR_VARIANT_UNOPTIMISED), log),
                         .symbol = WEIR_CODE_SYMBOL,
                         .log = log,
                         .explain = request->explain ? log : NULL,
                         .announce = announce,
                         .listener = answer};
  if (!job.target)
    return false;
  struct weir_code code;
  LLVMModuleRef module = weir_generate_module(answer->build.context, program, job, &code);
  for (uint32_t i = 0; module && *request->source_folder && i < program->file_count; i++)
    if (weir_is_copied_source(&program->files[i]))
      weir_set_directory(module, program->files[i].name, request->source_folder);
  answer->code = module ? weir_emit_shared_object(module, job.target, log) : NULL;
  return answer->code != NULL;
}

static void prepare_text(struct answer *answer, struct weir_source_file *file) {
  const struct weir_request *request = answer->request;
  /* Lengths that count a string's NUL are common. */
  while (file->text.size > 0 && !((const char *)file->text.data)[file->text.size - 1])
    file->text.size--;
  /* Units that will be linked need names that tell them apart. */
  if (request->kind == WEIR_REQUEST_COMPILE)
    file->name = weir_owned_text(&answer->build.owner, "program-%08x.cl",
                                 (unsigned)weir_digest_of(request->source).low);
}

static bool add_source(struct answer *answer) {
  const struct weir_request *request = answer->request;
  struct weir_source_unit unit = {.main = {"program.cl", request->source},
                                  .headers = request->headers,
                                  .header_count = request->header_count,
                                  .options = &answer->options};
  if (weir_is_spirv(request->source))
    unit.main.name = "program.spv";
  else
    prepare_text(answer, &unit.main);
  /* If the application's folder is gone, no relative path leads anywhere. */
  if (chdir(request->folder) != 0 && chdir("/") != 0)
    return false;
  return weir_build_add_source(&answer->build, &unit);
}

static bool make_container(struct answer *answer) {
  const struct weir_request *request = answer->request;
  if (request->input_count == 0 && !add_source(answer))
    return false;
  for (uint32_t i = 0; i < request->input_count; i++)
    if (!weir_build_add_container(&answer->build, answer->inputs[i]))
      return false;
  answer->build.variant_flags |= answer->options.variant_flags;
  enum weir_binary_type type = request->kind == WEIR_REQUEST_COMPILE ? WEIR_BINARY_OBJECT
                               : answer->options.create_library      ? WEIR_BINARY_LIBRARY
                                                                     : WEIR_BINARY_EXECUTABLE;
  if (request->kind == WEIR_REQUEST_BUILD && request->input_count == 1 &&
      answer->inputs[0]->type == WEIR_BINARY_EXECUTABLE) {
    /* It has been checked and laid out already. */
    struct weir_container same = *answer->inputs[0];
    same.variant_flags = answer->build.variant_flags;
    answer->container = weir_checked(weir_container_create(&same));
  } else {
    answer->container = weir_build_finish(&answer->build, type, request->options);
  }
  return answer->container != NULL;
}

static bool open_inputs(struct answer *answer) {
  const struct weir_request *request = answer->request;
  for (uint32_t i = 0; i < request->input_count; i++) {
    answer->inputs[i] = weir_container_open(request->inputs[i].data, request->inputs[i].size);
    if (!answer->inputs[i]) {
      weir_build_error(&answer->build, NULL, "a program binary is damaged");
      return false;
    }
  }
  return true;
}

static enum weir_outcome work(struct answer *answer) {
  const struct weir_request *request = answer->request;
  if (!weir_options_parse(&answer->options, request->options, request->kind == WEIR_REQUEST_LINK,
                          answer->build.log))
    return WEIR_OUTCOME_BAD_OPTIONS;
  if (!open_inputs(answer) ||
      !(request->kind == WEIR_REQUEST_CODE ? make_code(answer) : make_container(answer)))
    return WEIR_OUTCOME_FAILED;
  bool reads_clock = request->input_count == 0 && weir_build_reads_clock(&answer->build);
  return reads_clock ? WEIR_OUTCOME_DONE_FOR_NOW : WEIR_OUTCOME_DONE;
}

void weir_answer(const struct weir_request *request, const char *architecture,
                 weir_reply_sink *sink) {
  char *log_text;
  size_t log_size;
  FILE *log = weir_checked(open_memstream(&log_text, &log_size));
  struct answer answer = {.request = request, .architecture = architecture, .sink = sink};
  weir_build_start(&answer.build, log);
  answer.inputs =
      weir_owned_array(&answer.build.owner, request->input_count, sizeof(struct weir_container *));

  struct weir_reply reply = {.outcome = work(&answer)};
  fflush(log);
  reply.log = log_text;
  reply.dependencies = answer.build.dependencies;
  reply.dependency_count = answer.build.dependency_count;
  if (answer.container)
    reply.output = answer.container->stored;
  if (answer.code)
    reply.output = weir_buffer_bytes(answer.code);
  sink(&reply);

  LLVMDisposeMemoryBuffer(answer.code);
  weir_container_free(answer.container);
  for (uint32_t i = 0; i < request->input_count; i++)
    weir_container_free(answer.inputs[i]);
  weir_options_release(&answer.options);
  weir_build_release(&answer.build);
  fclose(log);
  free(log_text);
}
