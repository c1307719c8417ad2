/* Both ends of the socket to the worker. The parent never calls OpenCL, so it can always fork. */
#include "worker.h"

#include "device.h"

#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* Loading a platform is not the first case's fault. */
enum {
  LEAST_START_SECONDS = 30
};

struct header {
  uint32_t verdict;
  uint32_t length;
};

static bool send_all(int socket, const void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t sent = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR)
      return false;
    done += sent > 0 ? (size_t)sent : 0;
  }
  return true;
}

/* After a failure errno is EAGAIN if the time ran out. */
static bool receive_all(int socket, void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t received = recv(socket, (char *)data + done, size - done, 0);
    if (received == 0)
      errno = ECONNRESET;
    if (received <= 0 && errno != EINTR)
      return false;
    done += received > 0 ? (size_t)received : 0;
  }
  return true;
}

static bool send_message(int socket, enum verdict verdict, const char *text) {
  struct header header = {verdict, (uint32_t)strlen(text)};
  return send_all(socket, &header, sizeof header) && send_all(socket, text, header.length);
}

static bool receive_message(int socket, struct outcome *message) {
  struct header header;
  if (!receive_all(socket, &header, sizeof header) || header.verdict > TIMED_OUT)
    return false;
  *message = (struct outcome){header.verdict, calloc((size_t)header.length + 1, 1)};
  if (message->details && receive_all(socket, message->details, header.length))
    return true;
  free(message->details);
  return false;
}

/* Opens the device if there is no case yet. */
static bool answer(const struct worker *worker, struct device *device, const char *case_text) {
  char *details = NULL;
  size_t size = 0;
  FILE *report = open_memstream(&details, &size);
  if (!report)
    err(2, "running a case");
  enum verdict verdict = CALL_FAILED;
  if (case_text) {
    struct test_case test;
    if (parse_case(case_text, &test))
      verdict = execute_case(device, &test, worker, report);
    else
      fprintf(report, "line %u: %s", test.error_line, test.error);
    free_case(&test);
  } else if (open_device(&worker->choice, device, report)) {
    verdict = PASSED;
  }
  fclose(report);
  bool goes_on = send_message(worker->socket, verdict, details) && (case_text || verdict == PASSED);
  free(details);
  return goes_on;
}

_Noreturn static void serve(const struct worker *worker) {
  struct device device;
  struct outcome request;
  /* A kernel that never ends must not outlive the suite, nor one that prints spoil the TAP. */
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  bool goes_on = answer(worker, &device, NULL);
  while (goes_on && receive_message(worker->socket, &request)) {
    goes_on = answer(worker, &device, request.details);
    free(request.details);
  }
  exit(0);
}

static int reap(struct worker *worker) {
  int status = 0;
  close(worker->socket);
  waitpid(worker->process, &status, 0);
  worker->process = 0;
  return status;
}

static struct outcome await_outcome(struct worker *worker, unsigned seconds) {
  struct outcome outcome;
  struct timeval limit = {.tv_sec = seconds};
  setsockopt(worker->socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  if (receive_message(worker->socket, &outcome))
    return outcome;
  outcome.verdict = errno == EAGAIN ? TIMED_OUT : CRASHED;
  kill(worker->process, SIGKILL);
  int status = reap(worker);
  int length = 0;
  if (outcome.verdict == TIMED_OUT)
    length = asprintf(&outcome.details, "no answer in %u s", seconds);
  else if (WIFSIGNALED(status))
    length = asprintf(&outcome.details, "the platform crashed: %s", strsignal(WTERMSIG(status)));
  else
    length = asprintf(&outcome.details, "the platform exited with status %d", WEXITSTATUS(status));
  if (length < 0)
    err(2, "running a case");
  return outcome;
}

struct outcome start_worker(struct worker *worker) {
  int ends[2];
  fflush(NULL);
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    err(2, "starting a worker");
  worker->process = fork();
  if (worker->process < 0)
    err(2, "starting a worker");
  bool is_child = worker->process == 0;
  worker->socket = ends[is_child];
  close(ends[!is_child]);
  if (is_child)
    serve(worker);
  return await_outcome(worker, worker->timeout > LEAST_START_SECONDS ? worker->timeout
                                                                     : LEAST_START_SECONDS);
}

struct outcome run_in_worker(struct worker *worker, const char *case_text) {
  if (!worker->process) {
    struct outcome start = start_worker(worker);
    if (start.verdict != PASSED) {
      stop_worker(worker);
      return start;
    }
    free(start.details);
  }
  send_message(worker->socket, PASSED, case_text);
  struct outcome outcome = await_outcome(worker, worker->timeout);
  /* A kernel that went wrong may have damaged the process, and the next case would pay for it. */
  if (outcome.verdict == WRONG_RESULT && !worker->keeps_going)
    stop_worker(worker);
  return outcome;
}

void stop_worker(struct worker *worker) {
  if (!worker->process)
    return;
  /* It exits in good order when it reads the end of its requests, or is killed in a while. */
  shutdown(worker->socket, SHUT_WR);
  free(await_outcome(worker, worker->timeout).details);
}
