/* Weir as a guest in someone else's process. Each test has a fresh one. */
#include "api/common.h"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

TEST_IN_CHILD(listing_starts_no_thread_and_writes_no_file) {
  char home[] = "/tmp/weir-home-XXXXXX";
  assert_non_null(mkdtemp(home));
  setenv("HOME", home, 1);
  setenv("XDG_CACHE_HOME", home, 1);
  unsetenv("WEIR_CACHE_DIR");
  long threads = test_process_status("Threads:");
  char name[256];
  assert_success(clGetDeviceInfo(test_device(), CL_DEVICE_NAME, sizeof name, name, NULL));
  test_queue();
  assert_int_equal(test_process_status("Threads:"), threads);
  assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
  assert_int_equal(rmdir(home), 0);
}

TEST_IN_CHILD(no_compiler_is_loaded) {
  run_sample(test_device());
  assert_null(dlopen("libLLVM.so.22.1", RTLD_LAZY | RTLD_NOLOAD));
  if (!test_is_sanitized())
    assert_null(dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD));
}

struct process_state {
  void (*handlers[NSIG])(int);
  bool is_blocked[NSIG];
  cpu_set_t cpus;
  char locale[256];
  char **environment;
  size_t environment_hash;
  int inherited_descriptors;
};

static void take_state(struct process_state *state) {
  memset(state, 0, sizeof *state);
  sigset_t mask;
  pthread_sigmask(SIG_SETMASK, NULL, &mask);
  for (int number = 1; number < NSIG; number++) {
    struct sigaction action = {0};
    sigaction(number, NULL, &action);
    state->handlers[number] = action.sa_handler;
    state->is_blocked[number] = sigismember(&mask, number) == 1;
  }
  sched_getaffinity(0, sizeof state->cpus, &state->cpus);
  snprintf(state->locale, sizeof state->locale, "%s", setlocale(LC_ALL, NULL));
  state->environment = environ;
  for (char **entry = environ; *entry; entry++)
    for (const char *letter = *entry; *letter; letter++)
      state->environment_hash = state->environment_hash * 31 + (size_t)*letter;
  for (int descriptor = 0; descriptor < 1024; descriptor++)
    state->inherited_descriptors += fcntl(descriptor, F_GETFD) == 0;
}

TEST_IN_CHILD(the_process_stays_as_it_was) {
  assert_non_null(setlocale(LC_ALL, "C.UTF-8"));
  struct process_state before;
  struct process_state after;
  take_state(&before);
  run_sample(test_device());
  take_state(&after);
  assert_memory_equal(&before, &after, sizeof before);
}

TEST_IN_CHILD(kernels_have_their_own_floating_point_mode) {
  cl_kernel kernel = test_kernel("kernel void test(global float *out, float one, float zero) {\n"
                                 "  out[0] = one + 0x1p-30f * one;\n"
                                 "  out[1] = one / zero;\n"
                                 "}\n",
                                 "");
  cl_mem out = test_buffer(2 * sizeof(float), NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(float, 1), TEST_VALUE(float, 0));
  fesetround(FE_UPWARD);
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_DIVBYZERO);
  int traps = fegetexcept();
  /* Later launches are known to be small, and are left for this thread to run. */
  for (int round = 0; round < 100; round++) {
    test_launch(kernel, 1, 1);
    assert_int_equal(first_int(out), 0x3f800000);
  }
  assert_int_equal(fegetround(), FE_UPWARD);
  assert_int_equal(fegetexcept(), traps);
  assert_int_equal(fetestexcept(FE_DIVBYZERO), 0);
}

#ifdef __x86_64__
static const unsigned FLUSHING = 0x8040;
#define get_float_mode __builtin_ia32_stmxcsr
#define set_float_mode __builtin_ia32_ldmxcsr
#else
/* FZ, and AHP, under which halves have no infinity. */
static const unsigned FLUSHING = 0x5000000;
#define get_float_mode __builtin_aarch64_get_fpcr
#define set_float_mode __builtin_aarch64_set_fpcr
#endif

/* A library that was built with -ffast-math turns flushing on for the whole process. */
TEST_IN_CHILD(kernels_keep_denormals_that_the_host_flushes) {
  set_float_mode(get_float_mode() | FLUSHING);
  cl_kernel kernel = test_kernel("#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"
                                 "kernel void test(global float *out, float x, float big) {\n"
                                 "  *out = as_ushort((half)big) == 0x7c00 ? x + x : big;\n"
                                 "}\n",
                                 "");
  cl_mem out = test_buffer(sizeof(float), NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_VALUE(cl_int, 3), TEST_VALUE(float, 1e5F));
  for (int round = 0; round < 100; round++) {
    test_launch(kernel, 1, 1);
    assert_int_equal(first_int(out), 6);
  }
  assert_int_equal(get_float_mode() & FLUSHING, FLUSHING);
}

TEST_IN_CHILD(workers_leave_signals_to_the_application) {
  run_sample(test_device());
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &set, NULL);
  kill(getpid(), SIGUSR1);
  usleep(10000);
  assert_int_equal(sigwaitinfo(&set, NULL), SIGUSR1);
}

static void run_sample_on_root(void) {
  run_sample(test_device());
}

TEST_IN_NATIVE_CHILD(a_forked_child_runs_kernels_while_its_parent_is_busy) {
#ifdef __SANITIZE_THREAD__
  return; /* ThreadSanitizer cannot follow threads that start after such a fork. */
#endif
  cl_mem buffer = test_buffer(32 << 20, NULL);
  for (int round = 0; round < 5; round++) {
    for (int fill = 0; fill < 4; fill++)
      assert_success(clEnqueueFillBuffer(test_queue(), buffer, &round, 4, 0, 32 << 20, NO_EVENTS));
    test_silent_child(run_sample_on_root);
    assert_int_equal(first_int(buffer), round);
    run_sample_on_root();
  }
}

TEST_IN_CHILD(the_host_may_be_hostile_to_children_folders_and_streams) {
  signal(SIGCHLD, SIG_IGN);
  test_queue();
  assert_int_equal(chdir("/"), 0);
  for (int descriptor = 0; descriptor < 3; descriptor++)
    close(descriptor);
  run_sample(test_device());
}

TEST_IN_CHILD(the_host_may_exit_with_commands_in_flight) {
  cl_kernel kernel =
      test_kernel("kernel void test(volatile global int *flag) { while (*flag) {} }", "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(test_buffer(sizeof(cl_int), NULL)));
  cl_event event = NULL;
  assert_success(enqueue_items(test_queue(), kernel, 64, 1, &event));
  assert_success(enqueue_items(test_queue(), kernel, 64, 1, NULL));
  while (status_of(event) != CL_RUNNING)
    usleep(100);
  assert_success(clReleaseEvent(event));
  assert_success(clReleaseKernel(kernel));
  exit(0);
}

static void exit_as_workers_start(void) {
  setenv("WEIR_THREADS", "16", 1);
  cl_mem buffer = CREATE(clCreateBuffer, test_context(), 0, 4 << 20, NULL);
  assert_success(clEnqueueFillBuffer(test_queue(), buffer, "", 1, 0, 4 << 20, NO_EVENTS));
  assert_success(clReleaseMemObject(buffer));
  exit(0);
}

/* Under AddressSanitizer a thread that is half started shows as a leak. */
TEST(the_host_may_exit_as_workers_start) {
  for (int round = 0; round < 20; round++)
    test_silent_child(exit_as_workers_start);
}

static void *run_sample_in_thread(void *device) {
  run_sample(device);
  return NULL;
}

TEST_IN_CHILD(a_thread_with_a_small_stack_can_build_and_wait) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, test_is_sanitized() ? 1 << 20 : 128 << 10);
  pthread_t thread;
  assert_int_equal(pthread_create(&thread, &attributes, run_sample_in_thread, test_device()), 0);
  pthread_join(thread, NULL);
}

static long count_switches(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_nvcsw;
}

static long cpu_microseconds(void) {
  struct timespec used;
  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
  return used.tv_sec * 1000000 + used.tv_nsec / 1000;
}

TEST_IN_CHILD(idle_workers_neither_spin_nor_wake) {
  run_sample(test_device());
  bool is_quiet = false;
  for (int attempt = 0; attempt < 20 && !is_quiet; attempt++) {
    long switches = count_switches();
    long used = cpu_microseconds();
    usleep(100000);
    is_quiet = count_switches() - switches <= 3 && cpu_microseconds() - used < 2000;
  }
  assert_true(is_quiet);
}

static void expect_all_threads_within(const cpu_set_t *allowed) {
  DIR *tasks = not_null(opendir("/proc/self/task"));
  for (const struct dirent *task; (task = readdir(tasks));) {
    cpu_set_t cpus;
    pid_t thread = (pid_t)strtol(task->d_name, NULL, 10);
    assert_int_equal(sched_getaffinity(thread, sizeof cpus, &cpus), 0);
    CPU_OR(&cpus, &cpus, allowed);
    assert_true(CPU_EQUAL(&cpus, allowed));
  }
  closedir(tasks);
}

TEST_IN_CHILD(workers_keep_to_the_binding_of_the_process) {
  unsetenv("WEIR_THREADS");
  cpu_set_t one = test_bind_process();
  assert_answer(cl_uint, 1, clGetDeviceInfo, test_device(), CL_DEVICE_MAX_COMPUTE_UNITS);
  run_sample(test_device());
  expect_all_threads_within(&one);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(listing_starts_no_thread_and_writes_no_file),
      cmocka_unit_test(no_compiler_is_loaded),
      cmocka_unit_test(the_process_stays_as_it_was),
      cmocka_unit_test(kernels_have_their_own_floating_point_mode),
      cmocka_unit_test(kernels_keep_denormals_that_the_host_flushes),
      cmocka_unit_test(workers_leave_signals_to_the_application),
      cmocka_unit_test(a_forked_child_runs_kernels_while_its_parent_is_busy),
      cmocka_unit_test(the_host_may_be_hostile_to_children_folders_and_streams),
      cmocka_unit_test(the_host_may_exit_with_commands_in_flight),
      cmocka_unit_test(the_host_may_exit_as_workers_start),
      cmocka_unit_test(a_thread_with_a_small_stack_can_build_and_wait),
      cmocka_unit_test(idle_workers_neither_spin_nor_wake),
      cmocka_unit_test(workers_keep_to_the_binding_of_the_process),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
