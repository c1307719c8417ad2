/* Keeps a few compile servers, so that threads build side by side, and talks to them. */
#include "compiler/server.h"

#include "cancellation.h"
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
  /* One is always left for builds that are waited for. */
  MAX_SERVERS = WEIR_MAX_TICKETS + 1,
  NS_PER_SECOND = 1000000000,
  MOMENT_NS = 20000000,
};

struct server {
  struct weir_descriptor socket; /* closed while there is no process */
  struct weir_digest version;
  /* Its process group, if it has become the application's child after all: that of process 1. */
  pid_t adopted;
  bool is_busy;
  uint64_t deadline; /* of the request that it works on */
  uint64_t ticket;   /* 0 unless no thread waits for it */
};

/* One request and its reply. */
struct conversation {
  struct weir_bytes request;
  uint64_t seconds;
  struct weir_ticket *blank; /* or NULL */
  struct weir_owner *owner;
  struct weir_reply *reply;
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
static bool await_replies(struct pollfd *sockets, size_t count, uint64_t deadline) {
  int ready = 0;
  do {
    uint64_t now = weir_now_ns();
    uint64_t left = now < deadline ? deadline - now : 0;
    struct timespec limit = {(time_t)(left / NS_PER_SECOND), (long)(left % NS_PER_SECOND)};
    ready = ppoll(sockets, count, &limit, NULL);
  } while (ready < 0 && errno == EINTR);
  if (ready == 0)
    errno = EAGAIN;
  return ready > 0;
}

/* With the lock held. */
static struct server *find_ticket(uint64_t number) {
  for (size_t i = 0; i < MAX_SERVERS; i++)
    if (servers[i].ticket == number)
      return &servers[i];
  return NULL;
}

/* From then on the server is no longer this thread's. */
static bool issue_ticket(struct server *server, const struct conversation *conversation) {
  static uint64_t issued;
  if (!conversation->blank || conversation->reply->output.size != WEIR_OUTLINE_BYTES)
    return false;
  lock_servers();
  size_t count = 0;
  for (size_t i = 0; i < MAX_SERVERS; i++)
    count += servers[i].ticket != 0;
  if (count < WEIR_MAX_TICKETS) {
    conversation->blank->number = server->ticket = ++issued;
    memcpy(&conversation->blank->outline, conversation->reply->output.data, WEIR_OUTLINE_BYTES);
  }
  unlock_servers();
  return count < WEIR_MAX_TICKETS;
}

/* Returns an errno or 0, as does the next. */
static int receive(struct server *server, const struct conversation *conversation) {
  do {
    struct weir_bytes fields;
    struct pollfd socket = {.fd = server->socket.number, .events = POLLIN};
    if (!await_replies(&socket, 1, server->deadline) ||
        !weir_receive_frame(socket.fd, conversation->owner, &fields))
      return errno;
    struct weir_codec codec = weir_codec_reader(fields, conversation->owner);
    weir_code_reply(&codec, conversation->reply);
    if (!weir_codec_read_all(&codec))
      return errno;
  } while (conversation->reply->outcome == WEIR_OUTCOME_UNDER_WAY &&
           !issue_ticket(server, conversation));
  return 0;
}

static int exchange(struct server *server, const struct conversation *conversation) {
  if (!weir_send_frame(server->socket.number, conversation->request))
    return errno;
  server->deadline = weir_now_ns() + conversation->seconds * NS_PER_SECOND;
  return receive(server, conversation);
}

__attribute__((format(printf, 2, 3))) static bool fail(const struct conversation *conversation,
                                                       const char *format, ...) {
  struct weir_reply *reply = conversation->reply;
  va_list arguments;
  va_start(arguments, format);
  char *log = NULL;
  bool printed = vasprintf(&log, format, arguments) >= 0;
  va_end(arguments);
  *reply = (struct weir_reply){.outcome = WEIR_OUTCOME_DIED,
                               .log = printed ? weir_owner_adopt(conversation->owner, log) : NULL};
  return reply->log != NULL;
}

/* Turns the errno of an exchange into a reply. */
static bool conclude(int error, const struct conversation *conversation) {
  if (error == EAGAIN)
    return fail(conversation,
                "error: the build took more than %" PRIu64
                " s; WEIR_BUILD_SECONDS sets the limit\n",
                conversation->seconds);
  if (error && error != ENOMEM)
    return fail(conversation, "error: the compiler, %s, died before it answered\n",
                weir_weircc_path());
  return error == 0;
}

static bool converse(struct server *server, const struct conversation *conversation) {
  /* A server that ended while it was idle has not seen the request, so a new one is asked. */
  int error = server->socket.number ? exchange(server, conversation) : EPIPE;
  if (error == EPIPE || error == ECONNRESET) {
    error = restart(server, conversation->seconds);
    if (error)
      return fail(conversation, "error: cannot start the compiler, %s: %s\n", weir_weircc_path(),
                  strerrordesc_np(error));
    error = exchange(server, conversation);
  }
  return conclude(error, conversation);
}

static bool hand_back(struct server *server, bool answered, const struct weir_reply *reply) {
  if (!answered || reply->outcome != WEIR_OUTCOME_UNDER_WAY)
    give_back(server, answered && reply->outcome != WEIR_OUTCOME_DIED);
  return answered;
}

/* NULL if the server was lost in a fork. */
static struct server *take_ticket(struct weir_ticket *ticket) {
  lock_servers();
  struct server *server = find_ticket(ticket->number);
  if (server)
    server->ticket = 0;
  unlock_servers();
  ticket->number = 0;
  return server;
}

void weir_discard_ticket(struct weir_ticket *ticket) {
  WEIR_DEFER_CANCELLATION();
  struct server *server = take_ticket(ticket);
  if (server)
    give_back(server, false);
}

/* Also NULL if the application has closed the socket, or the compiler has been replaced. */
static struct server *redeem(struct weir_ticket *ticket, struct weir_digest version) {
  struct server *server = take_ticket(ticket);
  if (!server || (weir_is_still_open(server->socket) && weir_same_digest(server->version, version)))
    return server;
  give_back(server, false);
  return NULL;
}

bool weir_server_ask(const struct weir_request *request, struct weir_digest version,
                     uint64_t seconds, struct weir_ticket *ticket, struct weir_owner *owner,
                     struct weir_reply *reply) {
  bool redeems = ticket && ticket->number;
  struct conversation conversation = {
      .seconds = seconds, .blank = redeems ? NULL : ticket, .owner = owner, .reply = reply};
  struct server *server = redeems ? redeem(ticket, version) : NULL;
  if (server)
    return hand_back(server, conclude(receive(server, &conversation), &conversation), reply);
  struct weir_request fields = *request;
  struct weir_codec codec = {0};
  weir_code_request(&codec, &fields);
  bool answered = false;
  if (!codec.error) {
    conversation.request = (struct weir_bytes){codec.output, codec.size};
    server = claim(version);
    answered = hand_back(server, converse(server, &conversation), reply);
  }
  free(codec.output);
  return answered;
}

size_t weir_await_any_ticket(const uint64_t *numbers, size_t count) {
  WEIR_DEFER_CANCELLATION();
  struct pollfd sockets[WEIR_MAX_TICKETS];
  uint64_t now = weir_now_ns();
  size_t known = 0;
  lock_servers();
  for (; known < count; known++) {
    const struct server *server = find_ticket(numbers[known]);
    if (!server || !weir_is_still_open(server->socket) || server->deadline <= now)
      break;
    sockets[known] = (struct pollfd){.fd = server->socket.number, .events = POLLIN};
  }
  unlock_servers();
  if (known < count)
    return known;
  await_replies(sockets, count, now + MOMENT_NS);
  for (size_t i = 0; i < count; i++)
    if (sockets[i].revents)
      return i;
  return count;
}

void weir_server_stop_idle(void) {
  lock_servers();
  for (size_t i = 0; i < MAX_SERVERS; i++)
    if (!servers[i].is_busy)
      hang_up(&servers[i]);
  unlock_servers();
}
