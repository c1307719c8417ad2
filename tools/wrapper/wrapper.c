/* Finds the driver, and runs a program on it. */
#include "wrapper.h"

#include <err.h>
#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* A folder of vendors for the ICD loader that names Weir alone, with the log in it. */
static struct {
  char *folder, *icd, *log;
} files;

static volatile sig_atomic_t child;

char *joined(const char *first, const char *second) {
  char *text = NULL;
  if (asprintf(&text, "%s%s", first, second) < 0)
    err(WRONG_CALL, "starting");
  return text;
}

/* It lies where this program does: in a build tree, or in an installation that may have moved. */
static char *find_driver(void) {
  static const char *const places[] = {"/.libs/libweir.so", "/" DRIVER_FROM_BINDIR "/libweir.so"};
  char *self = realpath("/proc/self/exe", NULL);
  const char *folder = self ? dirname(self) : ".";
  char *driver = NULL;
  for (size_t i = 0; !driver && i < sizeof places / sizeof *places; i++) {
    char *path = joined(folder, places[i]);
    driver = realpath(path, NULL);
    free(path);
  }
  if (!driver)
    errx(WRONG_CALL, "the driver is not at %s%s", folder, places[1]);
  free(self);
  return driver;
}

static void remove_files(void) {
  unlink(files.icd);
  unlink(files.log);
  rmdir(files.folder);
}

static void write_file(const char *path, const char *line) {
  FILE *file = fopen(path, "we");
  if (!file || (line && fprintf(file, "%s\n", line) < 0) || fclose(file) != 0)
    err(WRONG_CALL, "%s", path);
}

FILE *open_output(const char *path, const char *mode) {
  FILE *file = path ? fopen(path, mode) : NULL;
  if (path && !file)
    err(WRONG_CALL, "%s", path);
  return file;
}

void set_variable(const char *name, const char *value) {
  if (setenv(name, value, 1) != 0)
    err(WRONG_CALL, "starting");
}

const char *select_driver(void) {
  char *driver = find_driver();
  const char *temporary = getenv("TMPDIR");
  files.folder = joined(temporary && *temporary == '/' ? temporary : P_tmpdir, "/weir-XXXXXX");
  if (!mkdtemp(files.folder))
    err(WRONG_CALL, "%s", files.folder);
  files.icd = joined(files.folder, "/weir.icd");
  files.log = joined(files.folder, "/log");
  atexit(remove_files);
  write_file(files.icd, driver);
  write_file(files.log, NULL);
  set_variable("OCL_ICD_VENDORS", files.folder);
  unsetenv("OCL_ICD_FILENAMES");
  free(driver);
  return files.log;
}

/* The terminal signals the program itself. Anyone else means it too, and the summary follows. */
static void pass_on(int number, siginfo_t *origin, void *context) {
  (void)context;
  if (child > 0 && origin->si_code != SI_KERNEL)
    kill(child, number);
}

int run_program(char **command) {
  static const int passed[] = {SIGINT, SIGQUIT, SIGTERM, SIGHUP};
  signal(SIGCHLD, SIG_DFL);
  child = fork();
  if (child < 0)
    err(CANNOT_RUN, "%s", command[0]);
  if (child == 0) {
    execvp(command[0], command);
    int status = errno == ENOENT ? NOT_FOUND : CANNOT_RUN;
    warn("%s", command[0]);
    _exit(status);
  }
  const struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
  for (size_t i = 0; i < sizeof passed / sizeof *passed; i++)
    sigaction(passed[i], &action, NULL);
  int status = 0;
  if (waitpid(child, &status, 0) < 0)
    err(CANNOT_RUN, "%s", command[0]);
  child = 0;
  if (WIFEXITED(status))
    return WEXITSTATUS(status);
  warnx("%s: %s", command[0], strsignal(WTERMSIG(status)));
  return SIGNALLED + WTERMSIG(status);
}
