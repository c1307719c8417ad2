/* Turns every abnormal end of the compiler into a message. */
#include "llvmopencl/server/guard.h"

#include "llvmopencl/bridge/machine.h"

#include <llvm-c/ErrorHandling.h>
#include <malloc.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/resource.h>

/* Clang's parser recurses once for each level of an expression or a statement. */
static const rlim_t STACK_BYTES = (rlim_t)96 << 20;
static const rlim_t HEAP_BYTES = (rlim_t)8 << 30;

static weir_fatal_handler *report;
static uintptr_t stack_top;

static void on_signal(int number, siginfo_t *info, void *context) {
  (void)context;
  if (number == SIGSEGV && stack_top - (uintptr_t)info->si_addr < STACK_BYTES + STACK_BYTES / 8)
    report("it ran out of stack, because the source nests too deeply");
  report(number == SIGABRT ? "it failed one of its own checks" : "it crashed");
}

static void catch_crashes(void) {
  static char handler_stack[1 << 16];
  sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
  struct sigaction action = {.sa_sigaction = on_signal,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESETHAND};
  static const int CRASHES[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
  for (size_t i = 0; i < sizeof CRASHES / sizeof *CRASHES; i++)
    sigaction(CRASHES[i], &action, NULL);
}

static void set_limits(void) {
  struct rlimit limit;
  getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = limit.rlim_max < STACK_BYTES ? limit.rlim_max : STACK_BYTES;
  setrlimit(RLIMIT_STACK, &limit);
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  (void)HEAP_BYTES; /* A sanitizer's shadow memory alone is larger. */
#else
  getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = limit.rlim_cur < HEAP_BYTES ? limit.rlim_cur : HEAP_BYTES;
  setrlimit(RLIMIT_DATA, &limit);
#endif
}

void weir_guard_process(weir_fatal_handler *handler) {
  report = handler;
  weir_on_out_of_memory(handler);
  stack_top = (uintptr_t)__builtin_frame_address(0);
  set_limits();
  catch_crashes();
  LLVMInstallFatalErrorHandler(handler);
  weir_llvm_on_out_of_memory(weir_out_of_memory);
  /* Pages that one build frees are kept for the next, which then takes no faults. */
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_TRIM_THRESHOLD, 32 << 20);
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TOP_PAD, 1 << 20);
}
