/* Copies between the application's memory and a program-scope variable. */
#include "program/variables.h"

#include "program/program.h"
#include "queue/queue.h"

#include <string.h>

enum {
  COMMAND_READ_GLOBAL_VARIABLE = 0x418E,
  COMMAND_WRITE_GLOBAL_VARIABLE = 0x418F,
};

struct access {
  const char *name;
  size_t offset, size;
  void *host;
};

struct copy {
  void *to;
  const void *from;
  size_t size;
};

static void run_copy(struct weir_command *command, uint64_t first, uint64_t end) {
  (void)first, (void)end;
  const struct copy *copy = command->payload;
  memcpy(copy->to, copy->from, copy->size);
}

static const struct weir_action COPY = {.run = run_copy};

static const struct weir_variable_info *find_variable(const struct weir_program_data *data,
                                                      const char *name) {
  for (uint32_t i = 0; i < data->variable_count; i++)
    if (strcmp(data->variables[i].name, name) == 0)
      return &data->variables[i];
  return NULL;
}

static cl_int enqueue_copy(const struct weir_submission *submission,
                           struct weir_executable *executable, struct access access) {
  const struct weir_variable_info *variable =
      find_variable(&executable->container->data, access.name);
  WEIR_REQUIRE(variable, CL_INVALID_ARG_VALUE, "the program has no variable '%s'", access.name);
  WEIR_REQUIRE(access.size <= variable->size && access.offset <= variable->size - access.size,
               CL_INVALID_VALUE, "'%s' has only %ju bytes", access.name, (uintmax_t)variable->size);
  cl_command_queue queue = submission->queue;
  void *block = NULL;
  WEIR_TRY(weir_program_variables(
      executable, weir_device_index(&queue->context->devices, queue->device), &block));
  char *place = (char *)block + variable->offset + access.offset;
  struct weir_command *command = weir_new_command(submission, &COPY, sizeof(struct copy), 1);
  if (command) {
    *(struct copy *)command->payload = submission->type == COMMAND_READ_GLOBAL_VARIABLE
                                           ? (struct copy){access.host, place, access.size}
                                           : (struct copy){place, access.host, access.size};
    weir_command_hold(command, executable);
  }
  return weir_enqueue(submission, command);
}

static cl_int enqueue_access(const struct weir_submission *submission, cl_program program,
                             struct access access) {
  WEIR_TRY(weir_check_submission(submission));
  WEIR_CHECK(program, weir_program_kind);
  WEIR_REQUIRE(program->context == submission->queue->context, CL_INVALID_CONTEXT,
               "the program is of another context");
  WEIR_REQUIRE(access.name && access.host, CL_INVALID_VALUE, "the name or the pointer is NULL");
  pthread_mutex_lock(&program->lock);
  struct weir_executable *executable =
      weir_hold(weir_executable_for(program, submission->queue->device));
  pthread_mutex_unlock(&program->lock);
  WEIR_REQUIRE(executable, CL_INVALID_PROGRAM_EXECUTABLE,
               "the program has not been built for the queue's device");
  cl_int error = enqueue_copy(submission, executable, access);
  weir_drop(executable);
  return error;
}

cl_int clEnqueueReadGlobalVariableINTEL(cl_command_queue command_queue, cl_program program,
                                        const char *name, cl_bool blocking_read, size_t size,
                                        size_t offset, void *ptr, cl_uint num_events_in_wait_list,
                                        const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return enqueue_access(WEIR_SUBMISSION(COMMAND_READ_GLOBAL_VARIABLE, blocking_read), program,
                        (struct access){name, offset, size, ptr});
}

cl_int clEnqueueWriteGlobalVariableINTEL(cl_command_queue command_queue, cl_program program,
                                         const char *name, cl_bool blocking_write, size_t size,
                                         size_t offset, const void *ptr,
                                         cl_uint num_events_in_wait_list,
                                         const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  return enqueue_access(WEIR_SUBMISSION(COMMAND_WRITE_GLOBAL_VARIABLE, blocking_write), program,
                        (struct access){name, offset, size, (void *)ptr});
}
