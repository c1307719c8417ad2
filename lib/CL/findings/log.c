/* Maps the log's counters, and appends its records. */
#include "findings/log.h"

#include "cancellation.h"
#include "settings.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static struct weir_log_counters own_counters;
static struct weir_log_counters *counters = &own_counters;

static void complain(const char *path) {
  fprintf(stderr, "weir: cannot write to WEIR_CHECK_LOG, %s: %m\n", path);
}

static void map_counters(void) {
  WEIR_DEFER_CANCELLATION();
  const char *path = weir_settings()->check_log;
  if (!path)
    return;
  int file = open(path, O_RDWR | O_CLOEXEC);
  void *mapping = MAP_FAILED;
  if (file >= 0 && posix_fallocate(file, 0, sizeof *counters) == 0)
    mapping = mmap(NULL, sizeof *counters, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapping == MAP_FAILED)
    complain(path);
  else
    counters = mapping;
  if (file >= 0)
    close(file);
}

struct weir_log_counters *weir_counters(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, map_counters);
  return counters;
}

/* One write, so that processes which share the file do not mix their records. */
void weir_log_record(const char *const fields[WEIR_LOG_FIELDS]) {
  char *record = NULL;
  size_t size = 0;
  const char *path = weir_settings()->check_log;
  FILE *out = path ? open_memstream(&record, &size) : NULL;
  if (!out)
    return;
  for (unsigned i = 0; i < WEIR_LOG_FIELDS; i++)
    fprintf(out, "%s%c", fields[i] ? fields[i] : "", '\0');
  fclose(out);
  int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0 || write(file, record, size) != (ssize_t)size)
    complain(path);
  if (file >= 0)
    close(file);
  free(record);
}
