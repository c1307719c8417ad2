/* Threads' stacks, signals, scratch memory and floating-point state. */
#include "scheduler/thread.h"

#include "scheduler/room.h"

#include <pthread.h>
#include <signal.h>
#include <stdint.h>
#include <sys/mman.h>

enum {
  WORKER_STACK_BYTES = 8 << 20,
  /* The C library ends the process if a new thread finds no memory for its thread-local data. */
  WORKER_SPARE_BYTES = 1 << 20,
  DEEP_STACK_BYTES = 3 << 19,
  LEAST_SCRATCH_BYTES = 256 << 10,
  /* Scratch memory above this goes back to the system when a launch needs much less. */
  KEPT_SCRATCH_BYTES = 64 << 20,
};

struct thread {
  bool knows_stack;
  uintptr_t stack_low;
  uintptr_t stack_high;
  void *scratch;
  size_t scratch_bytes;
};

static _Thread_local struct thread self;

/* A fault still reaches the application's handler, on the thread that caused it. */
static void block_signals(sigset_t *before) {
  static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGSYS};
  sigset_t blocked;
  sigfillset(&blocked);
  for (size_t index = 0; index < sizeof faults / sizeof faults[0]; index++)
    sigdelset(&blocked, faults[index]);
  pthread_sigmask(SIG_SETMASK, &blocked, before);
}

bool weir_start_thread(void *(*function)(void *), void *argument,
                       const struct weir_topology *topology, unsigned unit) {
  if (!weir_has_room(WORKER_STACK_BYTES + WORKER_SPARE_BYTES))
    return false;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WORKER_STACK_BYTES);
  sigset_t signals;
  block_signals(&signals);
  pthread_t thread;
  bool started = pthread_create(&thread, &attributes, function, argument) == 0;
  pthread_sigmask(SIG_SETMASK, &signals, NULL);
  pthread_attr_destroy(&attributes);
  if (!started)
    return false;
  if (topology->is_real)
    pthread_setaffinity_np(thread, sizeof(cpu_set_t), &topology->units[unit].cpus);
  pthread_setname_np(thread, "weir");
  pthread_detach(thread);
  return true;
}

static void find_stack(void) {
  self.knows_stack = true;
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return;
  void *low = NULL;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  self.stack_low = (uintptr_t)low;
  self.stack_high = self.stack_low + size;
}

bool weir_stack_is_deep(void) {
  if (!self.knows_stack)
    find_stack();
  /* A coroutine's stack lies outside the thread's, and has an unknown size. */
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
  return here < self.stack_high && here > self.stack_low + DEEP_STACK_BYTES;
}

static void free_scratch(void *owner) {
  struct thread *thread = owner;
  if (thread->scratch)
    munmap(thread->scratch, thread->scratch_bytes);
  thread->scratch = NULL;
  thread->scratch_bytes = 0;
}

static pthread_key_t exit_key;
static bool has_exit_key;

static void create_exit_key(void) {
  has_exit_key = pthread_key_create(&exit_key, free_scratch) == 0;
}

static void replace_scratch(size_t bytes) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, create_exit_key);
  if (has_exit_key)
    pthread_setspecific(exit_key, &self);
  free_scratch(&self);
  bytes = (bytes / LEAST_SCRATCH_BYTES + 1) * LEAST_SCRATCH_BYTES;
  void *scratch = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (scratch == MAP_FAILED)
    return;
  self.scratch = scratch;
  self.scratch_bytes = bytes;
}

void *weir_scratch(size_t bytes) {
  size_t kept = self.scratch_bytes;
  if (bytes > kept || (kept > KEPT_SCRATCH_BYTES && bytes < kept / 4))
    replace_scratch(bytes);
  return self.scratch;
}

#ifdef __x86_64__
/* Kernels use no x87 instruction, and that unit's state costs more than a small launch. */
enum {
  MXCSR_FLAGS = 0x3f,
  MXCSR_DEFAULT = 0x1f80
};

void weir_enter_default_float_mode(struct weir_float_state *saved) {
  saved->mxcsr = __builtin_ia32_stmxcsr();
  if ((saved->mxcsr & ~MXCSR_FLAGS) != MXCSR_DEFAULT)
    __builtin_ia32_ldmxcsr(MXCSR_DEFAULT);
}

void weir_restore_float_state(const struct weir_float_state *saved) {
  __builtin_ia32_ldmxcsr(saved->mxcsr);
}
#else
/* The default is an FPCR of 0. glibc's FE_DFL_MODE would keep the bits that flush halves, give
 * them another format, and drop the payloads of NaNs. A write may stall, so each is tested for. */
void weir_enter_default_float_mode(struct weir_float_state *saved) {
  __asm__ volatile("mrs %0, fpcr; mrs %1, fpsr" : "=r"(saved->fpcr), "=r"(saved->fpsr));
  if (saved->fpcr)
    __asm__ volatile("msr fpcr, xzr");
}

void weir_restore_float_state(const struct weir_float_state *saved) {
  uint64_t fpsr;
  __asm__ volatile("mrs %0, fpsr" : "=r"(fpsr));
  if (fpsr != saved->fpsr)
    __asm__ volatile("msr fpsr, %0" : : "r"(saved->fpsr));
  if (saved->fpcr)
    __asm__ volatile("msr fpcr, %0" : : "r"(saved->fpcr));
}
#endif
