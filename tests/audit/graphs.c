/* Random graphs of commands, events and maps over several queues, against a plain model. The model
 * keeps for each command the set of all that precede it, and the bytes as bits of a word. The
 * checker must count just as many races, and uses of mapped memory, as the model has pairs.
 * GRAPHS sets the number of graphs, and SEED the first. */
#include "support/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  QUEUES = 3,
  BUFFERS = 2,
  BYTES = 64,
  MAX_STEPS = 24,
  DEFAULT_GRAPHS = 300,
};

enum operation {
  LAUNCH,
  READ,
  WRITE,
  COPY,
  FILL,
  MAP,
  UNMAP,
  MARKER,
  BARRIER,
  USER_EVENT,
  /* These are no commands. */
  SET_EVENT,
  WAIT,
  FINISH,
  OPERATIONS
};

struct step {
  enum operation operation;
  int queue, buffer;
  size_t offset, size;
  int target; /* the step that it unmaps, sets or waits for */
  uint32_t wait_list;
  bool blocks;
  uint64_t reads[BUFFERS], writes[BUFFERS];
  uint32_t before; /* the steps that precede it */
  int unmap;       /* of a map, or 0 */
};

static struct step steps[MAX_STEPS];
static int step_count;
static bool is_in_order[QUEUES];
static uint32_t unset;
static unsigned short random_state[3];

static int pick(int count) {
  return (int)(nrand48(random_state) % count);
}

static uint32_t bit(int step) {
  return UINT32_C(1) << step;
}

static int pick_from(uint32_t set) {
  if (!set)
    return -1;
  for (int left = pick(__builtin_popcount(set)); left; left--)
    set &= set - 1;
  return __builtin_ctz(set);
}

/* The earlier steps of some operations, in one queue or, for -1, in any. */
static uint32_t steps_of(enum operation first, enum operation last, int queue) {
  uint32_t set = 0;
  for (int i = 0; i < step_count; i++)
    if (steps[i].operation >= first && steps[i].operation <= last &&
        (queue < 0 || steps[i].queue == queue))
      set |= bit(i);
  return set;
}

static uint32_t with_ancestors(uint32_t set) {
  for (uint32_t previous = 0; previous != set;) {
    previous = set;
    for (int i = 0; i < step_count; i++)
      set |= set & bit(i) ? steps[i].before : 0;
  }
  return set;
}

static void choose_bytes(struct step *step) {
  step->offset = (size_t)pick(BYTES);
  step->size = 1 + (size_t)pick(pick(2) ? 16 : BYTES);
  step->size = step->offset + step->size > BYTES ? BYTES - step->offset : step->size;
  uint64_t bytes = UINT64_MAX >> (BYTES - step->size) << step->offset;
  bool only_reads = step->operation == READ || (step->operation == MAP && pick(2));
  (only_reads ? step->reads : step->writes)[step->buffer] = bytes;
  if (step->operation == COPY)
    step->reads[!step->buffer] = bytes;
  if (step->operation == LAUNCH) {
    uint64_t comb = pick(2) ? UINT64_C(0x5555555555555555) << pick(2) : UINT64_MAX;
    step->writes[step->buffer] &= pick(4) ? comb : 0;
    step->reads[pick(BUFFERS)] = (bytes << pick(8) | bytes >> pick(32)) & ~(comb << pick(2));
  }
}

/* A pointer tells only the newest of its mappings. */
static uint32_t maps_to_end(void) {
  uint32_t open = 0;
  for (int i = 0; i < step_count; i++) {
    if (steps[i].operation != MAP || steps[i].unmap)
      continue;
    for (int j = 0; j < i; j++)
      if (steps[j].buffer == steps[i].buffer && steps[j].offset == steps[i].offset)
        open &= ~bit(j);
    open |= bit(i);
  }
  return open;
}

static uint32_t queue_order(const struct step *step) {
  bool is_fence = step->operation == MARKER || step->operation == BARRIER;
  if (is_in_order[step->queue] || step->operation == FINISH || (is_fence && !step->wait_list))
    return steps_of(LAUNCH, BARRIER, step->queue);
  return steps_of(BARRIER, BARRIER, step->queue);
}

/* `known` is what the host has waited for. A step that cannot be taken is left out. */
static void add_step(struct step step, uint32_t *known) {
  if (step.operation == UNMAP || step.operation == SET_EVENT || step.operation == WAIT) {
    step.target = pick_from(step.operation == UNMAP  ? maps_to_end()
                            : step.operation == WAIT ? steps_of(LAUNCH, USER_EVENT, -1)
                                                     : unset);
    if (step.target < 0)
      return;
  }
  if (step.operation == SET_EVENT) {
    steps[step.target].before = *known;
    unset &= ~bit(step.target);
  } else if (step.operation == USER_EVENT) {
    unset |= bit(step_count);
  } else {
    step.blocks = step.operation >= WAIT ||
                  (step.operation <= MAP && step.operation != LAUNCH && step.operation != COPY &&
                   step.operation != FILL && pick(3) == 0);
    step.before =
        *known | (step.operation == WAIT ? bit(step.target) : step.wait_list | queue_order(&step));
  }
  if (step.blocks && with_ancestors(step.before) & unset)
    return;
  if (step.blocks)
    *known = with_ancestors(step.before) | bit(step_count);
  if (step.operation == UNMAP)
    steps[step.target].unmap = step_count;
  steps[step_count++] = step;
}

static void generate(unsigned seed) {
  memcpy(random_state, (unsigned short[]){0x330e, seed, seed >> 16}, sizeof random_state);
  step_count = 0;
  for (int queue = 0; queue < QUEUES; queue++)
    is_in_order[queue] = pick(3);
  uint32_t known = 0;
  int wanted = 4 + pick(MAX_STEPS - 4);
  int caution = pick(5);
  while (step_count + __builtin_popcount(unset) < wanted) {
    struct step step = {.operation = pick(4) ? pick(OPERATIONS) : LAUNCH,
                        .queue = pick(QUEUES),
                        .buffer = pick(BUFFERS)};
    if (step.operation <= MAP)
      choose_bytes(&step);
    for (int i = 0; i < step_count && step.operation <= BARRIER; i++)
      if (steps[i].operation <= USER_EVENT && pick(6) < caution)
        step.wait_list |= bit(i);
    add_step(step, &known);
  }
  while (unset)
    add_step((struct step){.operation = SET_EVENT}, &known);
}

static bool precedes(int earlier, int later) {
  return with_ancestors(steps[later].before) & bit(earlier);
}

static bool conflict(const struct step *one, const struct step *other) {
  for (int i = 0; i < BUFFERS; i++)
    if ((one->writes[i] & (other->reads[i] | other->writes[i])) |
        (one->reads[i] & other->writes[i]))
      return true;
  return false;
}

struct verdict {
  unsigned long races, accesses;
};

static void judge_map(int map, int user, struct verdict *verdict) {
  int unmap = steps[map].unmap;
  bool is_unmapped = unmap && unmap < user;
  if (steps[user].operation == MAP)
    verdict->races += is_unmapped && steps[map].writes[steps[map].buffer] && !precedes(unmap, user);
  else if (precedes(user, map) || (unmap && precedes(map, user) && precedes(unmap, user)))
    return;
  else
    ++*(precedes(map, user) && !is_unmapped ? &verdict->accesses : &verdict->races);
}

static struct verdict judge(void) {
  struct verdict verdict = {0};
  for (int i = 0; i < step_count; i++) {
    for (int j = 0; j < step_count; j++) {
      if (i == j || !conflict(&steps[i], &steps[j]))
        continue;
      if (steps[i].operation == MAP)
        judge_map(i, j, &verdict);
      else if (i < j && steps[j].operation != MAP)
        verdict.races += !precedes(i, j) && !precedes(j, i);
    }
  }
  return verdict;
}

static cl_kernel kernel;

static struct {
  cl_command_queue queues[QUEUES];
  cl_mem buffers[BUFFERS];
  cl_event events[MAX_STEPS];
  void *mapped[MAX_STEPS];
  char arrays[MAX_STEPS][BYTES];
} run;

static cl_int enqueue(int index, cl_uint count, const cl_event *list) {
  const struct step *step = &steps[index];
  cl_command_queue queue = run.queues[step->queue];
  cl_mem buffer = run.buffers[step->buffer];
  char *array = run.arrays[index];
  size_t at = step->offset;
  cl_int error = CL_SUCCESS;
#define EVENTS count, list, &run.events[index]
  switch (step->operation) {
  case LAUNCH:
    TEST_ARGUMENTS(
        kernel, TEST_BUFFER(run.buffers[0]), TEST_BUFFER(run.buffers[1]),
        TEST_VALUE(cl_ulong4, {step->reads[0], step->reads[1], step->writes[0], step->writes[1]}));
    return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){BYTES}, NULL, EVENTS);
  case READ:
    return clEnqueueReadBuffer(queue, buffer, step->blocks, at, step->size, array, EVENTS);
  case WRITE:
    return clEnqueueWriteBuffer(queue, buffer, step->blocks, at, step->size, array, EVENTS);
  case COPY:
    return clEnqueueCopyBuffer(queue, run.buffers[!step->buffer], buffer, at, at, step->size,
                               EVENTS);
  case FILL:
    return clEnqueueFillBuffer(queue, buffer, "", 1, at, step->size, EVENTS);
  case MAP:
    run.mapped[index] = clEnqueueMapBuffer(queue, buffer, step->blocks,
                                           step->writes[step->buffer] ? CL_MAP_WRITE : CL_MAP_READ,
                                           at, step->size, EVENTS, &error);
    return error;
  case UNMAP:
    return clEnqueueUnmapMemObject(queue, run.buffers[steps[step->target].buffer],
                                   run.mapped[step->target], EVENTS);
  case MARKER:
    return clEnqueueMarkerWithWaitList(queue, EVENTS);
  case BARRIER:
    return clEnqueueBarrierWithWaitList(queue, EVENTS);
  case USER_EVENT:
    run.events[index] = clCreateUserEvent(test_context(), &error);
    return error;
  case SET_EVENT:
    return clSetUserEventStatus(run.events[step->target], CL_COMPLETE);
  case WAIT:
    return clWaitForEvents(1, &run.events[step->target]);
  default:
    return clFinish(queue);
  }
}

/* A child lacks its parent's threads, so LeakSanitizer would take their memory for lost. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __lsan_is_turned_off(void);
__attribute__((visibility("default"))) int __lsan_is_turned_off(void) {
  return 1;
}

/* The summary comes at exit. */
static void run_graph(void) {
  for (int i = 0; i < QUEUES; i++)
    run.queues[i] =
        clCreateCommandQueue(test_context(), test_device(),
                             is_in_order[i] ? 0 : CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
  for (int i = 0; i < BUFFERS; i++)
    run.buffers[i] = test_buffer(BYTES, NULL);
  for (int i = 0; i < step_count; i++) {
    cl_event list[MAX_STEPS];
    cl_uint count = 0;
    for (int j = 0; j < i; j++)
      if (steps[i].wait_list & bit(j))
        list[count++] = run.events[j];
    assert_success(enqueue(i, count, count ? list : NULL));
  }
  for (int i = 0; i < QUEUES; i++)
    assert_success(clFinish(run.queues[i]));
  exit(0);
}

static struct verdict read_summary(const char *output) {
  struct verdict verdict = {0};
  for (const char *line = output; *line; line = strchr(line, '\n') + 1) {
    char *rest = NULL;
    unsigned long count = strtoul(line, &rest, 10);
    char kind[16];
    if (strncmp(rest, " x ", 3) != 0 || sscanf(rest, " x %*s %15s", kind) != 1)
      continue;
    assert_true(strcmp(kind, "race") == 0 || strcmp(kind, "access") == 0);
    *(*kind == 'r' ? &verdict.races : &verdict.accesses) += count;
  }
  return verdict;
}

static unsigned setting(const char *name, unsigned otherwise) {
  const char *text = getenv(name);
  return text ? (unsigned)strtoul(text, NULL, 10) : otherwise;
}

/* So that the children find the kernel loaded. */
static void prepare_kernel(void) {
  kernel = test_kernel("kernel void test(global char *a, global char *b, ulong4 masks) {\n"
                       "  int i = get_global_id(0);\n"
                       "  char sum = 0;\n"
                       "  if (masks.x >> i & 1) sum += a[i];\n"
                       "  if (masks.y >> i & 1) sum += b[i];\n"
                       "  if (masks.z >> i & 1) a[i] = sum;\n"
                       "  if (masks.w >> i & 1) b[i] = sum;\n"
                       "}\n",
                       "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(NULL), TEST_BUFFER(NULL), TEST_VALUE(cl_ulong4, {0}));
  test_launch(kernel, BYTES, 0);
}

TEST(reports_match_the_model) {
  setenv("WEIR_CHECK", "race,access", 1);
  /* Looking up the host's lines would take most of the time. */
  setenv("PATH", "/absent", 1);
  prepare_kernel();
  unsigned count = setting("GRAPHS", DEFAULT_GRAPHS);
  unsigned first = setting("SEED", 0);
  unsigned silent = 0;
  struct verdict all = {0};
  for (unsigned seed = first; seed < first + count; seed++) {
    generate(seed);
    struct verdict expected = judge();
    char *output = test_in_child(run_graph);
    struct verdict found = read_summary(output);
    if (found.races != expected.races || found.accesses != expected.accesses)
      fail_msg("graph %u has %lu races and %lu uses of mapped memory, but the checker says:\n%s",
               seed, expected.races, expected.accesses, output);
    free(output);
    silent += !expected.races && !expected.accesses;
    all.races += expected.races;
    all.accesses += expected.accesses;
  }
  printf("# %u graphs, %u of them clean; %lu races, %lu uses of mapped memory\n", count, silent,
         all.races, all.accesses);
  assert_true(count < DEFAULT_GRAPHS || (silent > count / 10 && silent < count - count / 10));
  clReleaseKernel(kernel);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(reports_match_the_model)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
