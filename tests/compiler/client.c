/* An OpenCL application that shell tests steer. Its arguments are steps, NAME or NAME=VALUE, and it
 * stops with status 1 at the first that goes wrong. */
#include <CL/cl.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  ITEMS = 4,
  MAX_TEXT = 1 << 16
};

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static const char *options = "";

#define require(holds, what) ((holds) ? (void)0 : give_up(what))

static _Noreturn void give_up(const char *what) {
  fprintf(stderr, "client: %s failed\n", what);
  exit(EXIT_FAILURE);
}

static void open_weir(void) {
  if (context)
    return;
  cl_platform_id platform;
  char name[64];
  require(!clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
  require(!clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL) &&
              strcmp(name, "Weir") == 0,
          "finding Weir");
  require(!clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL), "clGetDeviceIDs");
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  require(queue != NULL, "making a queue");
}

static cl_int build(cl_program created) {
  if (program)
    clReleaseProgram(program);
  program = created;
  return clBuildProgram(program, 1, &device, options, NULL, NULL);
}

static void print_build(cl_int status) {
  static char log[MAX_TEXT];
  *log = '\0';
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
  printf("%sbuild: %d\n", log, status);
}

static void launch(const char *name, cl_int results[ITEMS]) {
  size_t items = ITEMS;
  cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, ITEMS * sizeof *results, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  require(!clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer), "making the kernel");
  require(!clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL) &&
              !clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, ITEMS * sizeof *results, results, 0,
                                   NULL, NULL),
          "the launch");
  clReleaseKernel(kernel);
  clReleaseMemObject(buffer);
}

static char *read_file(const char *path, size_t *size) {
  struct stat status;
  int file = open(path, O_RDONLY);
  require(file >= 0 && fstat(file, &status) == 0, path);
  *size = (size_t)status.st_size;
  char *text = malloc(*size + 1);
  require(text && read(file, text, *size) == status.st_size, path);
  close(file);
  return text;
}

/* FIRST or FIRST-LAST: builds, runs and checks a barrier kernel of its own for each number. */
static void step_check(const char *range) {
  open_weir();
  char *rest;
  int first = (int)strtol(range, &rest, 10);
  int last = *rest ? (int)strtol(rest + 1, NULL, 10) : first;
  for (int number = first; number <= last; number++) {
    char text[256];
    const char *source = text;
    snprintf(text, sizeof text,
             "kernel void k(global int *out) { local int seen[4]; int me = get_local_id(0);"
             " seen[me] = me + %d; barrier(CLK_LOCAL_MEM_FENCE); out[me] = seen[3 - me]; }",
             number);
    cl_int status = build(clCreateProgramWithSource(context, 1, &source, NULL, NULL));
    if (status != CL_SUCCESS)
      print_build(status);
    cl_int results[ITEMS];
    launch("k", results);
    for (int i = 0; i < ITEMS; i++)
      require(results[i] == number + ITEMS - 1 - i, "the result");
  }
}

static void step_options(const char *text) {
  options = text;
}

/* Builds a file, and prints the log and the status. */
static void step_source(const char *path) {
  open_weir();
  size_t size;
  char *text = read_file(path, &size);
  print_build(build(clCreateProgramWithSource(context, 1, (const char **)&text, &size, NULL)));
  free(text);
}

/* The same for SPIR-V. */
static void step_module(const char *path) {
  open_weir();
  size_t size;
  char *words = read_file(path, &size);
  cl_int status;
  cl_program created = clCreateProgramWithIL(context, words, size, &status);
  if (created)
    print_build(build(created));
  else
    printf("create: %d\n", status);
  free(words);
}

static void step_binary(const char *path) {
  open_weir();
  size_t size;
  char *bytes = read_file(path, &size);
  cl_int status;
  cl_program created = clCreateProgramWithBinary(context, 1, &device, &size,
                                                 (const unsigned char **)&bytes, NULL, &status);
  printf("build: %d\n", created ? build(created) : status);
  free(bytes);
}

/* Runs a kernel of the last program on one group, and prints what it wrote. */
static void step_run(const char *name) {
  cl_int results[ITEMS];
  launch(name, results);
  printf("%s: %d %d %d %d\n", name, results[0], results[1], results[2], results[3]);
}

static void wait_for(pid_t child) {
  int status;
  require(waitpid(child, &status, 0) == child && status == 0, "the child");
}

static void step_shell(const char *command) {
  pid_t child;
  char *arguments[] = {"bash", "-ec", (char *)command, NULL};
  require(!posix_spawnp(&child, "bash", NULL, NULL, arguments, environ), command);
  wait_for(child);
}

/* A child checks a range of kernels on a context of its own. */
static void step_fork(const char *range) {
  pid_t child = fork();
  if (child == 0) {
    context = NULL;
    program = NULL;
    step_check(range);
    _exit(EXIT_SUCCESS);
  }
  wait_for(child);
}

static void step_unload(const char *unused) {
  (void)unused;
  cl_platform_id platform;
  require(!clGetPlatformIDs(1, &platform, NULL) && !clUnloadPlatformCompiler(platform),
          "unloading");
}

static void step_folder(const char *path) {
  require(chdir(path) == 0, path);
}

static void step_no_children(const char *unused) {
  (void)unused;
  require(waitpid(-1, NULL, WNOHANG) == -1 && errno == ECHILD, "having no children");
}

static void step_ignore_children(const char *unused) {
  (void)unused;
  signal(SIGCHLD, SIG_IGN);
}

static void reap_children(int number) {
  (void)number;
  while (waitpid(-1, NULL, WNOHANG) > 0)
    continue;
}

/* Without SA_RESTART, so that the signal also interrupts the driver's calls. */
static void step_reap_children(const char *unused) {
  (void)unused;
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = reap_children}, NULL);
}

static void ignore(int number) {
  (void)number;
}

/* A signal every 10 ms, as from a profiler. */
static void step_tick(const char *unused) {
  (void)unused;
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = ignore, .sa_flags = SA_RESTART}, NULL);
  const struct timeval period = {.tv_usec = 10000};
  require(setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL) == 0, "the timer");
}

/* Whoever has taken the number of a closed stream gets this text. */
static void step_scribble(const char *text) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
    require(write(stream, text, strlen(text)) < 0, "leaving the standard streams closed");
}

static const struct {
  const char *name;
  void (*run)(const char *value);
} STEPS[] = {
    {"binary", step_binary},
    {"check", step_check},
    {"folder", step_folder},
    {"fork", step_fork},
    {"ignore-children", step_ignore_children},
    {"module", step_module},
    {"no-children", step_no_children},
    {"options", step_options},
    {"reap-children", step_reap_children},
    {"run", step_run},
    {"scribble", step_scribble},
    {"shell", step_shell},
    {"source", step_source},
    {"tick", step_tick},
    {"unload", step_unload},
};

int main(int argc, char **argv) {
  setvbuf(stdout, NULL, _IOLBF, 0);
  for (int i = 1; i < argc; i++) {
    char *value = argv[i];
    const char *name = strsep(&value, "=");
    size_t step = 0;
    while (strcmp(STEPS[step].name, name) != 0)
      require(++step < sizeof STEPS / sizeof *STEPS, name);
    STEPS[step].run(value ? value : "");
  }
  return EXIT_SUCCESS;
}
