/* From clEnqueueNDRangeKernel to a command: the variant, the arguments and the division of work. */
#include "bounds.h"
#include "kernel/early.h"
#include "memory/uses.h"
#include "queue/deferred.h"
#include "settings.h"

#include <string.h>

struct plan {
  cl_kernel kernel;
  cl_uint device; /* its index in the context */
  struct weir_routine *routine;
  struct weir_launch launch;
  struct weir_grid grid;
  size_t memory_count;
  bool shares_memory; /* it may reach SVM, USM or any memory of the application */
  struct weir_reach reach;
  struct weir_ticket *ticket; /* NULL if the launch must wait for its code */
  /* Last, since its long list of known arguments is not cleared. */
  struct weir_variant wanted;
};

static void note_known(struct weir_variant *wanted, uint32_t index, uint32_t value) {
  if (wanted->known_count < WEIR_MAX_KNOWN_ARGUMENTS)
    wanted->known[wanted->known_count++] = (struct weir_known_argument){index, value};
}

static cl_int survey_argument(struct plan *plan, uint32_t index) {
  const struct weir_argument_info *info = &plan->kernel->info->arguments[index];
  const struct weir_binding *binding = &plan->kernel->bindings[index];
  plan->shares_memory |= binding->is_svm;
  cl_mem memory = binding->memory;
  if (memory) {
    WEIR_REQUIRE(weir_is(memory, &weir_memory_kind) &&
                     memory->object.generation == binding->generation,
                 CL_INVALID_MEM_OBJECT, "the object of argument %u (%s) has been released", index,
                 info->name);
    plan->memory_count++;
    plan->grid.is_compact &= memory->size < WEIR_COMPACT_LIMIT;
    if (info->kind == WEIR_ARGUMENT_IMAGE)
      note_known(&plan->wanted, index, memory->image.format);
  } else if (info->kind == WEIR_ARGUMENT_SAMPLER) {
    uint64_t bits = 0;
    memcpy(&bits, plan->kernel->block + info->offset, sizeof bits);
    note_known(&plan->wanted, index, (uint32_t)bits);
  }
  return CL_SUCCESS;
}

/* With a stride of 1 in the code, gathers become vectors. */
static uint64_t find_ones(cl_kernel kernel, const struct weir_kernel_info *info) {
  static const uint64_t ONE = 1;
  uint64_t ones = 0;
  for (uint64_t left = info->factors; left; left &= left - 1) {
    const struct weir_argument_info *argument = &info->arguments[__builtin_ctzll(left)];
    const char *value = kernel->block + argument->offset;
    if (*value == 1 && memcmp(value, &ONE, argument->size) == 0)
      ones |= left & -left;
  }
  return ones;
}

static cl_int describe_variant(struct plan *plan, cl_device_id device) {
  WEIR_TRY(weir_check_arguments_set(plan->kernel));
  plan->shares_memory = plan->kernel->indirect_access;
  for (uint32_t index = 0; index < plan->kernel->info->argument_count; index++)
    WEIR_TRY(survey_argument(plan, index));
  plan->reach = weir_reach_of(plan->kernel);
  uint64_t local_bytes = weir_kernel_local_bytes(plan->kernel, plan->routine->info);
  WEIR_REQUIRE(local_bytes <= weir_device_model()->local_bytes, CL_OUT_OF_RESOURCES,
               "%lu bytes of local memory are above the limit of %u", local_bytes,
               weir_device_model()->local_bytes);
  const struct weir_settings *settings = weir_settings();
  plan->wanted.method = settings->method;
  plan->wanted.lanes = settings->lanes;
  plan->wanted.forced_axis = settings->forced_axis;
  plan->wanted.forced_copies = settings->forced_copies;
  plan->wanted.warp = settings->warp;
  plan->wanted.sub_group_size = settings->sub_group_size;
  plan->wanted.checks = settings->checks & WEIR_ALL_KERNEL_CHECKS;
  if (settings->order != WEIR_ORDER_NATURAL)
    plan->wanted.flags |= WEIR_VARIANT_ORDERED;
  if (plan->grid.is_compact && plan->reach.is_compact && !settings->checks)
    plan->wanted.flags |= WEIR_VARIANT_COMPACT;
  if (settings->verify)
    plan->wanted.flags |= WEIR_VARIANT_VERIFY;
  if (!weir_launches_are_watched() && plan->reach.is_disjoint)
    plan->wanted.flags |= WEIR_VARIANT_DISJOINT;
  if (!weir_launches_are_watched() && !local_bytes &&
      !(plan->routine->info->flags & WEIR_KERNEL_SYNCHRONISES))
    plan->wanted.flags |=
        weir_tiling_flags(plan->routine->info, device, &plan->launch, &plan->grid);
  if (!plan->grid.is_uniform || settings->checks)
    return CL_SUCCESS;
  for (int axis = 0; axis < 3; axis++)
    plan->wanted.local_size[axis] = (uint32_t)plan->launch.local_size[axis];
  if (!(plan->routine->executable->container->variant_flags & WEIR_VARIANT_UNOPTIMISED))
    plan->wanted.ones = find_ones(plan->kernel, plan->routine->info);
  return CL_SUCCESS;
}

static cl_int choose_code(const struct plan *plan, struct weir_choice **choice) {
  char *log = NULL;
  cl_int error = weir_choose_code(plan->routine, &plan->wanted, plan->ticket, choice, &log);
  if (error != CL_SUCCESS)
    weir_report_no_code(plan->kernel->program->context, plan->routine, log);
  return error;
}

static cl_int check_private_bytes(uint64_t per_item, uint64_t bytes) {
  WEIR_REQUIRE(per_item <= WEIR_MAX_PRIVATE_BYTES && bytes <= WEIR_MAX_PRIVATE_BYTES,
               CL_OUT_OF_RESOURCES, "a group's private memory is above the limit of %d bytes",
               WEIR_MAX_PRIVATE_BYTES);
  return CL_SUCCESS;
}

/* Copies the arguments, holds their objects, and lays out the local ones after the kernel's own. */
static void capture_arguments(cl_kernel kernel, struct weir_command *command) {
  struct weir_execution *execution = command->payload;
  memcpy(execution->arguments, kernel->block, kernel->info->argument_bytes);
  uint64_t local_end = execution->code->local_bytes;
  for (uint32_t index = 0; index < kernel->info->argument_count; index++) {
    const struct weir_binding *binding = &kernel->bindings[index];
    if (binding->memory)
      weir_command_hold(command, binding->memory);
    if (binding->local_bytes) {
      uint64_t offset = (local_end + WEIR_BUFFER_ALIGNMENT - 1) & -(uint64_t)WEIR_BUFFER_ALIGNMENT;
      memcpy(execution->arguments + kernel->info->arguments[index].offset, &offset, sizeof offset);
      local_end = offset + binding->local_bytes;
    }
  }
  execution->launch.arguments = execution->arguments;
  execution->launch.local_bytes = local_end;
}

static void note_uses(cl_kernel kernel, struct weir_command *command) {
  if (kernel->indirect_access) {
    weir_note_use(command, NULL);
    return;
  }
  for (uint32_t index = 0; index < kernel->info->argument_count; index++) {
    const struct weir_binding *binding = &kernel->bindings[index];
    const void *address = binding->memory ? binding->memory->data : NULL;
    if (binding->is_svm)
      memcpy((void *)&address, kernel->block + kernel->info->arguments[index].offset,
             sizeof address);
    if (address)
      weir_note_use(command, address);
  }
}

/* The fewest groups that fill the code's vectors, unless that would leave threads idle. */
static uint64_t choose_grain(const struct plan *plan, const struct weir_code *code,
                             cl_device_id device) {
  uint64_t width = plan->launch.local_size[0];
  uint64_t grain = 1;
  while (grain < code->items_at_once && grain * width % code->items_at_once)
    grain *= 2;
  if (grain == 1 || plan->grid.groups == 1)
    return 1;
  uint64_t threads = weir_compute_units(device);
  while (grain > 1 && grain * width > WEIR_PREFERRED_MULTIPLE &&
         plan->grid.groups < grain * threads)
    grain /= 2;
  return grain;
}

/* Whatever its arguments are, such a launch ends soon and waits for nothing. */
static bool is_bounded(const struct plan *plan, const struct weir_code *code) {
  enum {
    FEW_ITEMS = 1024
  };
  uint32_t flags = plan->routine->info->flags;
  return (flags & WEIR_KERNEL_LOOP_FREE) && !(flags & WEIR_KERNEL_PRINTS) &&
         !(code->flags & WEIR_CODE_RECURSES) && plan->grid.items <= FEW_ITEMS;
}

static void divide_work(const struct plan *plan, struct weir_command *command) {
  const struct weir_execution *execution = command->payload;
  struct weir_work *work = &command->work;
  command->is_unbounded = !is_bounded(plan, execution->code);
  command->needs_deep_stack = true;
  work->iterations = plan->grid.groups;
  work->expected_ns = weir_expected_ns(execution->routine, plan->grid.items);
  /* The host may be waiting for such a kernel without a call, so it gets a thread at once. */
  if (command->is_unbounded && plan->reach.meets_host && work->expected_ns < WEIR_SMALL_WORK_NS)
    work->expected_ns = WEIR_SMALL_WORK_NS;
  work->grain = choose_grain(plan, execution->code, command->queue->device);
}

/* The watch runs all the groups as one iteration. */
static void watch_launch(const struct plan *plan, struct weir_command *command) {
  struct weir_execution *execution = command->payload;
  execution->watch =
      weir_watch_create(plan->kernel, plan->routine, &execution->launch, plan->shares_memory);
  command->work.iterations = command->work.grain = 1;
  if (!execution->watch)
    atomic_store(&command->error, WEIR_NO_MEMORY());
}

/* Checked code is larger than plain code, so it may fail where that would have run. */
static cl_int unchecked_if(cl_int error, const struct plan *plan, const char *reason) {
  if (error != CL_SUCCESS && weir_settings()->checks)
    weir_report_refused_launch(plan->routine->info->name, reason);
  return error;
}

static cl_int enqueue_plan(const struct weir_submission *submission, struct plan *plan) {
  cl_kernel kernel = plan->kernel;
  /* Generating code for a kernel that cannot run might take long. */
  uint64_t declared = plan->routine->info->private_bytes;
  WEIR_TRY(check_private_bytes(declared, declared * plan->grid.group_items));
  struct weir_choice *choice = NULL;
  WEIR_TRY(unchecked_if(choose_code(plan, &choice), plan, "no code could be made for it"));
  const struct weir_code *code = choice ? atomic_load(&choice->code) : &plan->ticket->outline;
  const uint64_t *local = plan->launch.local_size;
  const uint64_t untiled[3] = {local[0], local[1], local[2]};
  weir_retile(code, submission->queue->device, &plan->launch, &plan->grid);
  plan->launch.private_bytes = weir_private_bytes(code, plan->grid.group_items);
  WEIR_TRY(
      weir_program_variables(plan->routine->executable, plan->device, &plan->launch.program_data));
  WEIR_TRY(unchecked_if(check_private_bytes(code->private_item_bytes, plan->launch.private_bytes),
                        plan, "there is no room for its private memory"));

  struct weir_command *command = weir_new_command(
      submission, &weir_kernel_action, sizeof(struct weir_execution) + kernel->info->argument_bytes,
      plan->memory_count + 1);
  if (!command)
    return WEIR_NO_MEMORY();
  struct weir_execution *execution = command->payload;
  execution->launch = plan->launch;
  execution->code = code;
  execution->routine = plan->routine;
  execution->choice = choice;
  execution->items = plan->grid.items;
  if (plan->routine->info->flags & WEIR_KERNEL_PRINTS) {
    execution->printer = (struct weir_printer){0};
    execution->host =
        (struct weir_host){.print = weir_printer_print, .print_context = &execution->printer};
    execution->launch.host = &execution->host;
  }
  weir_command_hold(command, plan->routine->executable);
  capture_arguments(kernel, command);
  if (weir_has_usm_blocks())
    note_uses(kernel, command);
  divide_work(plan, command);
  command->is_unseen = weir_has_deferrals() && weir_runs_unseen(kernel, plan->routine);
  if (command->timing)
    weir_timing_launches(command->timing, code, &plan->launch, untiled);
  execution->watch = NULL;
  if (weir_launches_are_watched())
    watch_launch(plan, command);
  return choice ? weir_enqueue(submission, command)
                : weir_enqueue_early(submission, command, &plan->wanted, plan->ticket);
}

static cl_int enqueue_first(const struct weir_submission *submission, struct plan *plan) {
  struct weir_ticket ticket = {0};
  weir_settle_subject(plan->routine);
  if (weir_may_enqueue_early(submission, plan->kernel, plan->routine))
    plan->ticket = &ticket;
  cl_int error = enqueue_plan(submission, plan);
  plan->ticket = NULL;
  if (ticket.number)
    weir_discard_ticket(&ticket);
  return error;
}

static void start_plan(struct plan *plan, cl_kernel kernel, cl_uint device) {
  memset(plan, 0, offsetof(struct plan, wanted.known));
  plan->kernel = kernel;
  plan->device = device;
  plan->routine = kernel->routines[device];
}

cl_int weir_enqueue_range(const struct weir_submission *submission, cl_kernel kernel,
                          const struct weir_ndrange *range) {
  WEIR_TRY(weir_check_submission(submission));
  cl_uint device = 0;
  WEIR_TRY(weir_check_kernel_for(submission->queue, kernel, &device));
  struct plan plan;
  start_plan(&plan, kernel, device);
  WEIR_TRY(weir_lay_out_grid(plan.routine->info, submission->queue->device, range, &plan.launch,
                             &plan.grid));
  WEIR_TRY(describe_variant(&plan, submission->queue->device));
  if (!plan.grid.groups)
    return weir_enqueue_nothing(submission, 0, NULL);
  return atomic_load(&plan.routine->choices) ? enqueue_plan(submission, &plan)
                                             : enqueue_first(submission, &plan);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t *global_work_offset, const size_t *global_work_size,
                              const size_t *local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event *event_wait_list, cl_event *event) {
  WEIR_ENTER();
  struct weir_ndrange range = {work_dim, global_work_offset, global_work_size, local_work_size};
  return weir_enqueue_range(WEIR_SUBMISSION(CL_COMMAND_NDRANGE_KERNEL, false), kernel, &range);
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel,
                     cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                     cl_event *event) {
  WEIR_ENTER();
  const size_t one = 1;
  struct weir_ndrange range = {1, NULL, &one, &one};
  return weir_enqueue_range(WEIR_SUBMISSION(CL_COMMAND_TASK, false), kernel, &range);
}
