/* Finds weircc beside the driver, and starts it with nothing of the application's but its limits.
 */
#include "compiler/spawn.h"

#include "compiler/descriptor.h"
#include "config.h"
#include "cpu.h"
#include "format/file.h"
#include "format/old_glibc.h"
#include "format/wire.h"
#include "locks.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Where the child finds the pinned weircc. */
#define PINNED_PATH "/proc/self/fd/4"
enum {
  PINNED_DESCRIPTOR = 4
};

static char weircc_path[PATH_MAX];
/* Under WEIR_LOCK_WEIRCC. */
static struct weir_descriptor pinned;

/* At load time, because the loader may have been given a relative path and the application may
 * change its folder. In a build tree the driver lies in .libs, and weircc above it. */
__attribute__((constructor)) static void find_weircc(void) {
  Dl_info driver;
  if (!dladdr(weircc_path, &driver) || !realpath(driver.dli_fname, weircc_path))
    return;
  char *name = strrchr(weircc_path, '/');
  *name = '\0';
  bool is_installed = strcmp(basename(weircc_path), ".libs") != 0;
  snprintf(name, sizeof weircc_path - strlen(weircc_path), "/%s/weircc",
           is_installed ? WEIR_LIBDIR_TO_BINDIR : "..");
}

const char *weir_weircc_path(void) {
  return weircc_path;
}

/* Its number, or 0 if there is no weircc. */
static int pinned_descriptor(void) {
  weir_lock(WEIR_LOCK_WEIRCC);
  if (!weir_is_still_open(pinned))
    pinned = weir_keep_descriptor(weir_raise_descriptor(open(weircc_path, O_PATH | O_CLOEXEC)));
  int number = pinned.number;
  weir_unlock(WEIR_LOCK_WEIRCC);
  return number;
}

void weir_pin_weircc(void) {
  pinned_descriptor();
}

struct weir_digest weir_compiler_version(void) {
  struct stat weircc = {0};
  struct stat llvm = {0};
  int number = pinned_descriptor();
  if (!number || fstat(number, &weircc) != 0)
    stat(weircc_path, &weircc);
#ifdef WEIR_SHARED_LLVM
  stat(WEIR_SHARED_LLVM, &llvm);
#endif
  const int64_t facts[] = {weircc.st_size, weircc.st_mtim.tv_sec, weircc.st_mtim.tv_nsec,
                           llvm.st_size,   llvm.st_mtim.tv_sec,   llvm.st_mtim.tv_nsec};
  return weir_digest_of((struct weir_bytes){facts, sizeof facts});
}

/* What the application preloads, a profiler say, is not meant for the compiler. */
static char **environment_for_server(void) {
  size_t count = 0;
  while (environ && environ[count])
    count++;
  char **kept = calloc(count + 1, sizeof *kept);
  for (size_t from = 0, to = 0; kept && from < count; from++)
    if (strncmp(environ[from], "LD_PRELOAD=", strlen("LD_PRELOAD=")) != 0)
      kept[to++] = environ[from];
  return kept;
}

/* Both go by way of the standard streams, since either may have the number meant for the other, or
 * already its own, which before glibc 2.29 would leave it to be closed on exec. */
static bool plan_descriptors(posix_spawn_file_actions_t *actions, int socket, int weircc) {
  return !posix_spawn_file_actions_adddup2(actions, weircc, STDIN_FILENO) &&
         !posix_spawn_file_actions_adddup2(actions, socket, STDOUT_FILENO) &&
         !posix_spawn_file_actions_adddup2(actions, STDOUT_FILENO, WEIR_SERVER_DESCRIPTOR) &&
         !posix_spawn_file_actions_adddup2(actions, STDIN_FILENO, PINNED_DESCRIPTOR) &&
         !posix_spawn_file_actions_addclosefrom_np(actions, PINNED_DESCRIPTOR + 1) &&
         !posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDWR, 0) &&
         !posix_spawn_file_actions_adddup2(actions, STDIN_FILENO, STDOUT_FILENO) &&
         !posix_spawn_file_actions_adddup2(actions, STDIN_FILENO, STDERR_FILENO);
}

/* A process group of its own keeps the terminal's Ctrl-C, which the application may catch, away. */
static void plan_signals(posix_spawnattr_t *attributes) {
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(attributes, &signals);
  posix_spawnattr_setflags(attributes,
                           POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
}

int weir_spawn_server(int socket, pid_t *child) {
  int weircc = pinned_descriptor();
  if (!weircc)
    return errno;
  posix_spawn_file_actions_t actions;
  posix_spawnattr_t attributes;
  posix_spawn_file_actions_init(&actions);
  posix_spawnattr_init(&attributes);
  plan_signals(&attributes);
  char *arguments[] = {weircc_path, "--serve", WEIR_ARCHITECTURE, NULL};
  char **environment = environment_for_server();
  int error = ENOMEM;
  if (environment && plan_descriptors(&actions, socket, weircc))
    error = posix_spawn(child, PINNED_PATH, &actions, &attributes, arguments, environment);
  free(environment);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}
