/* Helpers for tests that need a process of their own. */
#include "support/process.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  HANG_SECONDS = 120
};

static FILE *opened(FILE *file) {
  if (!file)
    abort();
  return file;
}

static _Noreturn void be_child(void (*scenario)(void), FILE *output) {
  /* CMocka would go on to the next test, in the child. */
  static const int caught[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGSYS};
  for (size_t index = 0; index < TEST_COUNT(caught); index++)
    signal(caught[index], SIG_DFL);
  setenv("CMOCKA_TEST_ABORT", "1", 1);
  dup2(fileno(output), STDOUT_FILENO);
  dup2(fileno(output), STDERR_FILENO);
  fclose(output);
  setvbuf(stdout, NULL, _IONBF, 0);
  alarm(HANG_SECONDS);
  scenario();
  fflush(NULL);
  _exit(0);
}

static char *read_all(FILE *file) {
  char *text = NULL;
  size_t capacity = 0;
  assert_int_equal(fseek(file, 0, SEEK_SET), 0);
  if (getdelim(&text, &capacity, '\0', file) >= 0)
    return text;
  free(text);
  return strdup("");
}

char *test_in_child(void (*scenario)(void)) {
  FILE *output = opened(tmpfile());
  fflush(NULL);
  pid_t child = fork();
  assert_true(child >= 0);
  if (child == 0)
    be_child(scenario, output);
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  char *text = read_all(output);
  fclose(output);
  if (status != 0)
    print_error("%s\n", text);
  assert_int_equal(status, 0);
  return text;
}

void test_silent_child(void (*scenario)(void)) {
  char *text = test_in_child(scenario);
  assert_string_equal(text, "");
  free(text);
}

void test_skip_if_emulated(void) {
  if (getenv("QEMU_CPU"))
    skip();
}

cpu_set_t test_bind_process(void) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  DIR *tasks = opendir("/proc/self/task");
  assert_non_null(tasks);
  for (const struct dirent *task; tasks && (task = readdir(tasks));)
    assert_int_equal(sched_setaffinity((pid_t)strtol(task->d_name, NULL, 10), sizeof one, &one), 0);
  if (tasks)
    closedir(tasks);
  return one;
}

long test_process_status(const char *label) {
  FILE *status = opened(fopen("/proc/self/status", "re"));
  long number = -1;
  char line[256];
  while (number < 0 && fgets(line, sizeof line, status))
    if (strncmp(line, label, strlen(label)) == 0)
      number = strtol(line + strlen(label), NULL, 10);
  fclose(status);
  assert_true(number >= 0);
  return number;
}

bool test_is_sanitized(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  return true;
#else
  return false;
#endif
}
