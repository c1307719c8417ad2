/* Both ends of a runner. A request is a time to run for, or 0 to check; a reply is a time. */
#include "runner.h"

#include <CL/cl.h>
#include <err.h>
#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
  PATIENCE_SECONDS = 60
};

/* A runner that cannot go on exits with one of these. */
enum {
  EXIT_REFUSED = 70,
  EXIT_WRONG
};

struct session {
  const struct runner *runner;
  const struct job *job;
  cl_device_id device;
  cl_context context;
  cl_command_queue queue;
  cl_kernel kernel;
  cl_mem memory[MAX_ARGUMENTS];
};

static void require(const struct session *session, const char *step, cl_int status) {
  if (status == CL_SUCCESS)
    return;
  warnx("%s on %s: %s gave error %d", session->job->name, session->runner->name, step, status);
  _exit(EXIT_REFUSED);
}

static void open_platform(struct session *session) {
  cl_platform_id platform = NULL;
  cl_int status = CL_SUCCESS;
  setenv("OCL_ICD_VENDORS", session->runner->icd, 1);
  if (session->runner->plan[0])
    setenv("WEIR_PLAN", session->runner->plan, 1);
  require(session, "finding the platform", clGetPlatformIDs(1, &platform, NULL));
  require(session, "finding a device",
          clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &session->device, NULL));
  session->context = clCreateContext(NULL, 1, &session->device, NULL, NULL, &status);
  require(session, "making a context", status);
  session->queue =
      clCreateCommandQueueWithProperties(session->context, session->device, NULL, &status);
  require(session, "making a queue", status);
}

static void build_kernel(struct session *session) {
  const char *source = session->job->source;
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(session->context, 1, &source, NULL, &status);
  require(session, "making the program", status);
  require(session, "the build",
          clBuildProgram(program, 0, NULL, session->job->options, NULL, NULL));
  session->kernel = clCreateKernel(program, session->job->name, &status);
  require(session, "making the kernel", status);
}

static size_t image_height(const struct argument *argument) {
  return argument->count / 4 / argument->image_width;
}

/* An output starts as bytes of 0xff, so that one that is never written is not right by luck. */
static cl_mem create_memory(const struct session *session, const struct argument *argument) {
  static const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  size_t bytes = argument_bytes(argument);
  unsigned char *unwritten = malloc(bytes);
  for (size_t i = 0; unwritten && i < bytes; i++)
    unwritten[i] = 0xff;
  void *data = argument->role == INPUT ? argument->data : unwritten;
  cl_int status = CL_SUCCESS;
  cl_mem memory = NULL;
  if (argument->image_width) {
    cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D,
                           .image_width = argument->image_width,
                           .image_height = image_height(argument)};
    memory = clCreateImage(session->context, CL_MEM_COPY_HOST_PTR, &format, &shape, data, &status);
  } else {
    memory = clCreateBuffer(session->context, CL_MEM_COPY_HOST_PTR, bytes, data, &status);
  }
  free(unwritten);
  require(session, "making an argument", status);
  return memory;
}

static void set_arguments(struct session *session) {
  for (cl_uint i = 0; i < session->job->argument_count; i++) {
    const struct argument *argument = &session->job->arguments[i];
    size_t size = argument_bytes(argument);
    const void *value = argument->data;
    if (argument->role == INPUT || argument->role == OUTPUT) {
      session->memory[i] = create_memory(session, argument);
      size = sizeof(cl_mem);
      value = (const void *)&session->memory[i];
    }
    require(session, "setting an argument", clSetKernelArg(session->kernel, i, size, value));
  }
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + ((double)time.tv_nsec * 1e-9);
}

static void restore_outputs(const struct session *session) {
  for (unsigned i = 0; i < session->job->argument_count; i++) {
    const struct argument *argument = &session->job->arguments[i];
    if (argument->initial)
      require(session, "restoring an argument",
              clEnqueueWriteBuffer(session->queue, session->memory[i], CL_TRUE, 0,
                                   argument_bytes(argument), argument->initial, 0, NULL, NULL));
  }
}

static double time_launch(const struct session *session, const size_t *local) {
  const struct job *job = session->job;
  restore_outputs(session);
  double start = now();
  require(session, "the launch",
          clEnqueueNDRangeKernel(session->queue, session->kernel, job->dimensions, NULL,
                                 job->global, local, 0, NULL, NULL));
  require(session, "waiting", clFinish(session->queue));
  return now() - start;
}

static double shortest_launch(const struct session *session, double seconds) {
  const size_t *local = session->job->local[0] ? session->job->local : NULL;
  double shortest = INFINITY;
  double deadline = now() + seconds;
  do
    shortest = fmin(shortest, time_launch(session, local));
  while (now() < deadline);
  return shortest;
}

static void check_output(const struct session *session, unsigned index) {
  const struct argument *output = &session->job->arguments[index];
  void *actual = malloc(argument_bytes(output));
  cl_int status = CL_SUCCESS;
  if (output->image_width)
    status = clEnqueueReadImage(session->queue, session->memory[index], CL_TRUE, (size_t[3]){0},
                                (size_t[3]){output->image_width, image_height(output), 1}, 0, 0,
                                actual, 0, NULL, NULL);
  else
    status = clEnqueueReadBuffer(session->queue, session->memory[index], CL_TRUE, 0,
                                 argument_bytes(output), actual, 0, NULL, NULL);
  require(session, "reading a result", status);
  size_t wrong = first_wrong(session->job, output, actual);
  free(actual);
  if (wrong < output->count) {
    warnx("%s on %s: element %zu is wrong", session->job->name, session->runner->name, wrong);
    _exit(EXIT_WRONG);
  }
}

_Noreturn static void serve(struct session *session) {
  int socket = session->runner->socket;
  open_platform(session);
  build_kernel(session);
  set_arguments(session);
  if (session->job->starts_unsized)
    time_launch(session, NULL);
  for (double seconds; recv(socket, &seconds, sizeof seconds, 0) == sizeof seconds;) {
    double shortest = shortest_launch(session, seconds);
    for (unsigned i = 0; seconds == 0 && i < session->job->argument_count; i++)
      if (session->job->arguments[i].role == OUTPUT)
        check_output(session, i);
    send(socket, &shortest, sizeof shortest, MSG_NOSIGNAL);
  }
  _exit(0);
}

static int end_process(struct runner *runner) {
  int status = 0;
  kill(runner->process, SIGKILL);
  waitpid(runner->process, &status, 0);
  close(runner->socket);
  return status;
}

static void time_round(struct runner *runner, double seconds) {
  double shortest = 0;
  if (runner->failure)
    return;
  struct timeval limit = {.tv_sec = PATIENCE_SECONDS + (time_t)seconds};
  setsockopt(runner->socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  send(runner->socket, &seconds, sizeof seconds, MSG_NOSIGNAL);
  ssize_t received = recv(runner->socket, &shortest, sizeof shortest, 0);
  if (received == sizeof shortest) {
    runner->seconds = fmin(runner->seconds, shortest);
    return;
  }
  runner->failure = received < 0 && errno == EAGAIN ? "hung" : "crashed";
  int status = end_process(runner);
  if (WIFEXITED(status) && WEXITSTATUS(status) >= EXIT_REFUSED)
    runner->failure = WEXITSTATUS(status) == EXIT_WRONG ? "WRONG" : "refused";
}

static void start_runner(struct runner *runner, const struct job *job) {
  int ends[2];
  fflush(NULL);
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    err(2, "starting %s", runner->name);
  runner->process = fork();
  if (runner->process < 0)
    err(2, "starting %s", runner->name);
  bool is_child = runner->process == 0;
  runner->socket = ends[is_child];
  runner->seconds = INFINITY;
  runner->failure = NULL;
  close(ends[!is_child]);
  if (is_child)
    serve(&(struct session){.runner = runner, .job = job});
  time_round(runner, 0);
}

static void stop_runner(struct runner *runner) {
  time_round(runner, 0);
  if (!runner->failure)
    end_process(runner);
}

void time_in_turns(struct runner *runners, unsigned count, const struct job *job, unsigned rounds,
                   double round_seconds) {
  for (unsigned i = 0; i < count; i++)
    start_runner(&runners[i], job);
  for (unsigned turn = 0; turn < rounds * count; turn++)
    time_round(&runners[turn % count], round_seconds);
  for (unsigned i = 0; i < count; i++)
    stop_runner(&runners[i]);
}
