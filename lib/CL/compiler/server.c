/* Keeps a few compile servers, so that threads build side by side, and talks to them. */
#include "compiler/server.h"

#include "compiler/descriptor.h"
#include "compiler/spawn.h"
#include "format/file.h"
#include "format/old_glibc.h"
#include "waiting.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  MAX_SERVERS = 4,
  NS_PER_SECOND = 1000000000,
};

struct server {
  struct weir_descriptor socket; /* closed while there is no process */
  struct weir_digest version;
  /* Its process group, if it has become the application's child after all: that of process 1. */
  pid_t adopted;
  bool is_busy;
};

/* The lock covers every opening and closing of a socket, so that a fork sees them all. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t server_freed = PTHREAD_COND_INITIALIZER;
static struct server servers[MAX_SERVERS];

static void hang_up(struct server *server) {
  if (weir_is_still_open(server->socket))
    close(server->socket.number);
  server->socket = (struct weir_descriptor){0};
}

static void lock_servers(void) {
  pthread_mutex_lock(&lock);
}

static void unlock_servers(void) {
  pthread_mutex_unlock(&lock);
}

/* The servers stay the parent's. */
static void forget_servers(void) {
  for (size_t i = 0; i < MAX_SERVERS; i++) {
    hang_up(&servers[i]);
    servers[i] = (struct server){0};
  }
  pthread_cond_init(&server_freed, NULL);
  unlock_servers();
}

__attribute__((constructor)) static void watch_forks(void) {
  pthread_atfork(lock_servers, unlock_servers, forget_servers);
}

/* One that is running already, if possible. */
static struct server *find_idle(void) {
  struct server *idle = NULL;
  for (size_t i = 0; i < MAX_SERVERS; i++)
    if (!servers[i].is_busy && (!idle || (servers[i].socket.number && !idle->socket.number)))
      idle = &servers[i];
  return idle;
}

static struct server *claim(struct weir_digest version) {
  lock_servers();
  struct server *server;
  while (!(server = find_idle()))
    pthread_cond_wait(&server_freed, &lock);
  server->is_busy = true;
  if (!weir_is_still_open(server->socket) || !weir_same_digest(server->version, version))
    hang_up(server);
  server->version = version;
  unlock_servers();
  return server;
}

static void give_back(struct server *server, bool is_usable) {
  lock_servers();
  if (!is_usable)
    hang_up(server);
  server->is_busy = false;
  pthread_cond_signal(&server_freed);
  unlock_servers();
}

/* With the lock held. Returns an errno or 0. */
static int connect_new(struct server *server, uint64_t seconds, pid_t *child) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return errno;
  int ours = weir_raise_descriptor(ends[0]);
  int error = ours < 0 ? EMFILE : weir_spawn_server(ends[1], child);
  close(ends[1]);
  if (ours < 0)
    return error;
  server->socket = weir_keep_descriptor(ours);
  struct timeval limit = {.tv_sec = (time_t)seconds};
  setsockopt(ours, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
  setsockopt(ours, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  return error;
}

static int restart(struct server *server, uint64_t seconds) {
  if (server->adopted)
    waitpid(-server->adopted, NULL, WNOHANG);
  pid_t child = 0;
  lock_servers();
  hang_up(server);
  int error = connect_new(server, seconds, &child);
  unlock_servers();
  /* This fails, and no harm is done, if the application ignores SIGCHLD or reaps the child first.
   */
  while (!error && waitpid(child, NULL, 0) < 0 && errno == EINTR)
    continue;
  server->adopted = !error && waitpid(-child, NULL, WNOHANG) == 0 ? child : 0;
  return error;
}

/* The socket's own time-out starts anew after each signal, so under an application's interval timer
 * it would never end. Sets errno on failure. */
static bool await_reply(const struct server *server, uint64_t seconds) {
  uint64_t deadline = weir_now_ns() + seconds * NS_PER_SECOND;
  struct pollfd readable = {.fd = server->socket.number, .events = POLLIN};
  int ready = 0;
  do {
    uint64_t now = weir_now_ns();
    uint64_t left = now < deadline ? deadline - now : 0;
    struct timespec limit = {(time_t)(left / NS_PER_SECOND), (long)(left % NS_PER_SECOND)};
    ready = ppoll(&readable, 1, &limit, NULL);
  } while (ready < 0 && errno == EINTR);
  if (ready == 0)
    errno = EAGAIN;
  return ready > 0;
}

/* Returns an errno or 0. */
static int exchange(const struct server *server, struct weir_bytes request, uint64_t seconds,
                    struct weir_owner *owner, struct weir_reply *reply) {
  struct weir_bytes fields;
  if (!weir_send_frame(server->socket.number, request) || !await_reply(server, seconds) ||
      !weir_receive_frame(server->socket.number, owner, &fields))
    return errno;
  struct weir_codec codec = weir_codec_reader(fields, owner);
  weir_code_reply(&codec, reply);
  return weir_codec_read_all(&codec) ? 0 : errno;
}

__attribute__((format(printf, 3, 4))) static bool
fail(struct weir_reply *reply, struct weir_owner *owner, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *log = NULL;
  bool printed = vasprintf(&log, format, arguments) >= 0;
  va_end(arguments);
  *reply = (struct weir_reply){.outcome = WEIR_OUTCOME_DIED,
                               .log = printed ? weir_owner_adopt(owner, log) : NULL};
  return reply->log != NULL;
}

static bool converse(struct server *server, struct weir_bytes request, uint64_t seconds,
                     struct weir_owner *owner, struct weir_reply *reply) {
  /* A server that ended while it was idle has not seen the request, so a new one is asked. */
  int error = server->socket.number ? exchange(server, request, seconds, owner, reply) : EPIPE;
  if (error == EPIPE || error == ECONNRESET) {
    error = restart(server, seconds);
    if (error)
      return fail(reply, owner, "error: cannot start the compiler, %s: %s\n", weir_weircc_path(),
                  strerrordesc_np(error));
    error = exchange(server, request, seconds, owner, reply);
  }
  if (error == EAGAIN)
    return fail(reply, owner,
                "error: the build took more than %" PRIu64
                " s; WEIR_BUILD_SECONDS sets the limit\n",
                seconds);
  if (error && error != ENOMEM)
    return fail(reply, owner, "error: the compiler, %s, died before it answered\n",
                weir_weircc_path());
  return error == 0;
}

bool weir_server_ask(const struct weir_request *request, struct weir_digest version,
                     uint64_t seconds, struct weir_owner *owner, struct weir_reply *reply) {
  struct weir_request fields = *request;
  struct weir_codec codec = {0};
  weir_code_request(&codec, &fields);
  bool answered = false;
  if (!codec.error) {
    struct server *server = claim(version);
    answered =
        converse(server, (struct weir_bytes){codec.output, codec.size}, seconds, owner, reply);
    give_back(server, answered && reply->outcome != WEIR_OUTCOME_DIED);
  }
  free(codec.output);
  return answered;
}

void weir_server_stop_idle(void) {
  lock_servers();
  for (size_t i = 0; i < MAX_SERVERS; i++)
    if (!servers[i].is_busy)
      hang_up(&servers[i]);
  unlock_servers();
}
