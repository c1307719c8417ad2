/* Grows the profile by blocks of spaces, and writes events over them. The file always ends with the
 * array's bracket, so it is JSON at any time. */
#include "profile/trace.h"

#include "cancellation.h"
#include "format/file.h"
#include "format/profile.h"
#include "settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  LEAST_BLOCK_BYTES = 1 << 13,
  MOST_BLOCK_BYTES = 1 << 20,
  USUAL_EVENT_BYTES = 512,
  START_BYTES = sizeof WEIR_PROFILE_START - 1,
  END_BYTES = sizeof WEIR_PROFILE_END - 1,
};

static struct trace {
  char *next;
  size_t room;
  uint64_t written;
  int process;
  bool has_failed;
} trace;

static bool holds_at(int file, off_t offset, const char *text) {
  char found[START_BYTES];
  size_t size = strlen(text);
  return pread(file, found, size, offset) == (ssize_t)size && memcmp(found, text, size) == 0;
}

/* Sets errno on failure, and leaves the file as it was. */
static bool append_spaces(int file, off_t start, off_t end) {
  size_t size = (size_t)(end - start);
  struct rlimit limit;
  errno = EFBIG;
  bool may_grow = getrlimit(RLIMIT_FSIZE, &limit) != 0 || (rlim_t)end <= limit.rlim_cur;
  char *block = may_grow ? malloc(size) : NULL;
  if (!block)
    return false;
  memset(block, ' ', size);
  memcpy(block, WEIR_PROFILE_START, start ? 0 : START_BYTES);
  memcpy(block + size - END_BYTES, WEIR_PROFILE_END, END_BYTES);
  bool is_written = lseek(file, start, SEEK_SET) == start &&
                    weir_write_all(file, (struct weir_bytes){block, size});
  int error = errno;
  free(block);
  if (!is_written && ftruncate(file, start) == 0)
    errno = error;
  return is_written;
}

/* With the file locked. Returns why it failed, or NULL. */
static const char *map_block(int file, size_t bytes) {
  struct stat status;
  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode))
    return "it is no regular file";
  off_t start = status.st_size;
  if (start && !holds_at(file, 0, WEIR_PROFILE_START))
    return "it holds something else";
  off_t page = sysconf(_SC_PAGESIZE);
  off_t end = (start + START_BYTES + (off_t)bytes + END_BYTES + page - 1) / page * page;
  if (!append_spaces(file, start, end))
    return strerror(errno);
  if (start && holds_at(file, start - END_BYTES, WEIR_PROFILE_END) &&
      pwrite(file, "   ", END_BYTES, start - END_BYTES) != END_BYTES)
    return strerror(errno);
  off_t first = start / page * page;
  char *mapping =
      mmap(NULL, (size_t)(end - first), PROT_READ | PROT_WRITE, MAP_SHARED, file, first);
  if (mapping == MAP_FAILED)
    return strerror(errno);
  start = start ? start : START_BYTES;
  trace.next = mapping + (start - first);
  trace.room = (size_t)(end - start) - END_BYTES;
  return NULL;
}

/* No descriptor is kept, since the application may close any. */
static bool grow(size_t needed) {
  WEIR_DEFER_CANCELLATION();
  const char *path = weir_settings()->profile;
  size_t bytes = trace.written < MOST_BLOCK_BYTES ? trace.written : MOST_BLOCK_BYTES;
  bytes = needed + (bytes > LEAST_BLOCK_BYTES ? bytes : LEAST_BLOCK_BYTES);
  int file = weir_raise_descriptor(open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666));
  const char *fault = file < 0 ? strerror(errno) : NULL;
  if (file >= 0) {
    while (flock(file, LOCK_EX) != 0 && errno == EINTR)
      ;
    fault = map_block(file, bytes);
    /* The mapping would keep the lock. */
    flock(file, LOCK_UN);
    close(file);
  }
  if (fault && strcmp(path, "/dev/null") != 0)
    fprintf(stderr, "weir: cannot write the profile to %s: %s\n", path, fault);
  trace.has_failed = fault != NULL;
  return !fault;
}

static char *place(const char *text, size_t length) {
  static const char separator[2] = {'\n', ','};
  size_t size = sizeof separator + length;
  if (size > trace.room && !grow(size))
    return NULL;
  char *event = mempcpy(trace.next, separator, sizeof separator);
  trace.next = mempcpy(event, text, length);
  trace.room -= size;
  trace.written += size;
  return event;
}

char *weir_trace_add(const char *format, ...) {
  if (trace.has_failed)
    return NULL;
  char usual[USUAL_EVENT_BYTES];
  char *unusual = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(usual, sizeof usual, format, arguments);
  va_end(arguments);
  if (length >= (int)sizeof usual) {
    va_start(arguments, format);
    length = vasprintf(&unusual, format, arguments);
    va_end(arguments);
  }
  if (length < 0)
    return NULL;
  char *event = place(unusual ? unusual : usual, (size_t)length);
  free(unusual);
  return event;
}

/* One copy, so that a process is seldom killed in the middle of it. */
void weir_trace_set(char *number, uint64_t value, unsigned decimals) {
  char text[WEIR_NUMBER_BYTES];
  memset(text, ' ', sizeof text);
  char *at = text + sizeof text;
  for (unsigned digits = 0; at > text && (value || digits <= decimals); value /= 10) {
    *--at = (char)('0' + value % 10);
    if (++digits == decimals)
      *--at = '.';
  }
  memcpy(number, text, sizeof text);
}

uint64_t weir_trace_bytes(void) {
  return trace.written;
}

int weir_trace_process(void) {
  trace.process = trace.process ? trace.process : getpid();
  return trace.process;
}

void weir_forget_trace(void) {
  trace = (struct trace){.has_failed = trace.has_failed};
}
