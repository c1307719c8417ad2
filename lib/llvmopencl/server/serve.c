/* The compile server's life: it is no child of the application, and it ends with its socket or when
 * it has long been idle. */
#include "llvmopencl/server/serve.h"

#include "format/old_glibc.h"
#include "llvmopencl/server/answer.h"
#include "llvmopencl/server/guard.h"

#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
  WATCHER_STACK_BYTES = 1 << 18,
  /* Process 1 inherits the server, and may be waiting for all of its children to end. */
  IDLE_MILLISECONDS = 5000,
};

static void send_reply(struct weir_reply *reply) {
  struct weir_codec codec = {0};
  weir_code_reply(&codec, reply);
  weir_checked(codec.error ? NULL : codec.output);
  if (!weir_send_frame(WEIR_SERVER_DESCRIPTOR, (struct weir_bytes){codec.output, codec.size}))
    _exit(EXIT_FAILURE);
  free(codec.output);
}

/* The heap may be full or broken, so this reply is made in buffers that it cannot outgrow. */
static void send_last_words(const char *reason) {
  static char log[1024] = "error: the compiler, weircc, died: ";
  static unsigned char fields[2 * sizeof log];
  strncat(log, reason, sizeof log / 2);
  log[strlen(log)] = '\n';
  struct weir_codec codec = {.output = fields, .capacity = sizeof fields};
  weir_code_reply(&codec, &(struct weir_reply){.outcome = WEIR_OUTCOME_DIED, .log = log});
  weir_send_frame(WEIR_SERVER_DESCRIPTOR, (struct weir_bytes){fields, codec.size});
  _exit(EXIT_FAILURE);
}

/* Ends the process when the application has gone, also in the middle of a build. */
static void *watch_socket(void *unused) {
  struct pollfd socket = {.fd = WEIR_SERVER_DESCRIPTOR, .events = POLLRDHUP};
  while (poll(&socket, 1, -1) <= 0)
    continue;
  _exit(EXIT_SUCCESS);
  return unused;
}

static void start_watcher(void) {
  pthread_attr_t attributes;
  pthread_t watcher;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, WATCHER_STACK_BYTES);
  if (pthread_create(&watcher, &attributes, watch_socket, NULL) != 0)
    send_last_words("it could not start a thread");
  pthread_attr_destroy(&attributes);
}

static bool serve_one(const char *architecture) {
  struct pollfd socket = {.fd = WEIR_SERVER_DESCRIPTOR, .events = POLLIN};
  if (poll(&socket, 1, IDLE_MILLISECONDS) == 0)
    return false;
  struct weir_owner owner = {0};
  struct weir_bytes fields;
  bool received = weir_receive_frame(WEIR_SERVER_DESCRIPTOR, &owner, &fields);
  if (received) {
    struct weir_request request = {0};
    struct weir_codec codec = weir_codec_reader(fields, &owner);
    weir_code_request(&codec, &request);
    if (!weir_codec_read_all(&codec))
      send_last_words("it could not read the request");
    weir_answer(&request, architecture, send_reply);
  }
  weir_owner_release(&owner);
  /* An idle server must not keep the application's folder from being unmounted. */
  return received && chdir("/") == 0;
}

int weir_serve(const char *architecture) {
  struct stat status;
  if (fstat(WEIR_SERVER_DESCRIPTOR, &status) != 0 || !S_ISSOCK(status.st_mode)) {
    fputs("weircc: error: --serve is for the driver, which passes it a socket\n", stderr);
    return 2;
  }
  /* The driver starts it through a descriptor, whose number would be its name. */
  prctl(PR_SET_NAME, "weircc");
  closefrom(WEIR_SERVER_DESCRIPTOR + 1);
  pid_t server = fork();
  if (server != 0)
    _exit(server < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
  weir_guard_process(send_last_words);
  start_watcher();
  while (serve_one(architecture))
    continue;
  _exit(EXIT_SUCCESS);
}
