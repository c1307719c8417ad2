/* Native kernels: the application's own functions, run as commands. */
#include "memory/defined.h"
#include "memory/memory.h"

#include <string.h>

struct call {
  void (*function)(void *arguments);
  size_t bytes;
  _Alignas(max_align_t) char arguments[];
};

static void run_call(struct weir_command *command, uint64_t first, uint64_t end) {
  (void)first;
  (void)end;
  struct call *call = command->payload;
  for (size_t index = 0; index < command->held_count; index++) {
    cl_mem buffer = command->held[index];
    if (weir_is(buffer, &weir_memory_kind))
      weir_lend_to_host(buffer->data, buffer->size);
  }
  call->function(call->bytes ? call->arguments : NULL);
}

static void describe_call(struct weir_command *command, bool blocks) {
  (void)blocks;
  weir_record_may_write(command->record, WEIR_ALL_MEMORY);
}

static cl_int check_buffers(cl_command_queue queue, uintptr_t arguments, size_t bytes,
                            cl_uint count, const cl_mem *buffers, const void *const *places) {
  WEIR_REQUIRE(!count == !buffers && !count == !places, CL_INVALID_VALUE,
               "the lists of buffers and their length disagree");
  for (cl_uint index = 0; index < count; index++) {
    WEIR_REQUIRE(bytes >= sizeof(void *) &&
                     (uintptr_t)places[index] - arguments <= bytes - sizeof(void *),
                 CL_INVALID_VALUE, "the place of buffer %u lies outside the arguments", index);
    if (buffers[index])
      WEIR_TRY(weir_check_buffer(queue, buffers[index], WEIR_HOST_NONE));
  }
  return CL_SUCCESS;
}

cl_int clEnqueueNativeKernel(cl_command_queue command_queue, void (*user_func)(void *), void *args,
                             size_t cb_args, cl_uint num_mem_objects, const cl_mem *mem_list,
                             const void **args_mem_loc, cl_uint num_events_in_wait_list,
                             const cl_event *event_wait_list, cl_event *event) {
  static const struct weir_action action = {.run = run_call, .describe = describe_call};
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_NATIVE_KERNEL, false);
  WEIR_TRY(weir_check_submission(submission));
  WEIR_REQUIRE(user_func, CL_INVALID_VALUE, "the function is NULL");
  WEIR_REQUIRE(!args == !cb_args && cb_args <= PTRDIFF_MAX, CL_INVALID_VALUE,
               "the arguments and their size disagree");
  WEIR_TRY(check_buffers(command_queue, (uintptr_t)args, cb_args, num_mem_objects, mem_list,
                         args_mem_loc));
  struct weir_command *command =
      weir_new_command(submission, &action, sizeof(struct call) + cb_args, num_mem_objects);
  if (!command)
    return WEIR_NO_MEMORY();
  struct call *call = command->payload;
  call->function = user_func;
  call->bytes = cb_args;
  if (args)
    memcpy(call->arguments, args, cb_args);
  for (cl_uint index = 0; index < num_mem_objects; index++) {
    void *data = mem_list[index] ? mem_list[index]->data : NULL;
    size_t offset = (uintptr_t)args_mem_loc[index] - (uintptr_t)args;
    memcpy(call->arguments + offset, (void *)&data, sizeof data);
    weir_command_hold(command, mem_list[index]);
  }
  command->work.expected_ns = WEIR_UNKNOWN_NS;
  return weir_enqueue(submission, command);
}
