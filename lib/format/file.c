/* Reads and writes whole files. */
#include "format/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

static int read_open_file(int descriptor, size_t limit, struct weir_owner *owner,
                          struct weir_bytes *text) {
  struct stat status;
  if (fstat(descriptor, &status) != 0)
    return errno;
  if (!S_ISREG(status.st_mode))
    return S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP;
  size_t size = (size_t)status.st_size;
  if (size > limit)
    return EFBIG;
  char *data = weir_owner_adopt(owner, malloc(size + 1));
  if (!data)
    return ENOMEM;
  size_t done = 0;
  while (done < size) {
    ssize_t count = read(descriptor, data + done, size - done);
    if (count == 0)
      break;
    if (count > 0)
      done += (size_t)count;
    else if (errno != EINTR)
      return errno;
  }
  data[done] = '\0';
  *text = (struct weir_bytes){data, done};
  return 0;
}

bool weir_read_file(const char *path, size_t limit, struct weir_owner *owner,
                    struct weir_bytes *text) {
  int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
  if (descriptor < 0)
    return false;
  int error = read_open_file(descriptor, limit, owner, text);
  close(descriptor);
  errno = error;
  return error == 0;
}

bool weir_write_all(int descriptor, struct weir_bytes bytes) {
  /* A write past `ulimit -f` would end the process with a signal. */
  struct rlimit limit;
  if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes.size > limit.rlim_cur) {
    errno = EFBIG;
    return false;
  }
  for (size_t done = 0; done < bytes.size;) {
    ssize_t count = write(descriptor, (const char *)bytes.data + done, bytes.size - done);
    if (count >= 0)
      done += (size_t)count;
    else if (errno != EINTR)
      return false;
  }
  return true;
}

int weir_memory_file(const char *name, struct weir_bytes bytes) {
  int descriptor = weir_raise_descriptor(memfd_create(name, MFD_CLOEXEC));
  if (descriptor < 0 || weir_write_all(descriptor, bytes))
    return descriptor;
  close(descriptor);
  return -1;
}

int weir_raise_descriptor(int descriptor) {
  if (descriptor < 0 || descriptor > STDERR_FILENO)
    return descriptor;
  int raised = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  close(descriptor);
  return raised;
}
