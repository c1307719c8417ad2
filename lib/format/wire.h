/* The messages between the driver and the compile server: one final reply to each request.
 *
 * On the socket a message is a frame: a header and the coded fields. */
#ifndef WEIR_WIRE_H
#define WEIR_WIRE_H

#include "format/codec.h"

#include <stddef.h>
#include <string.h>
#include <weir/launch.h>
#include <weir/variant.h>

/* The server finds its socket here. */
enum {
  WEIR_SERVER_DESCRIPTOR = 3
};

enum weir_request_kind {
  /* These yield a container. */
  WEIR_REQUEST_BUILD,   /* from `source`, or from one input if there is one */
  WEIR_REQUEST_COMPILE, /* from `source` and `headers` */
  WEIR_REQUEST_LINK,    /* from the inputs */
  /* A shared object for one kernel of the one input. */
  WEIR_REQUEST_CODE,
};

struct weir_request {
  uint32_t kind;      /* enum weir_request_kind */
  const char *folder; /* where relative paths start */
  const char *options;
  struct weir_bytes source;
  uint32_t header_count;
  struct weir_source_file *headers;
  uint32_t input_count;
  struct weir_bytes *inputs; /* stored containers */
  const char *kernel;
  const char *cpu; /* empty for the host's */
  struct weir_variant variant;
  uint32_t explain; /* the reply's log is to say what the compiler did */
  /* Unless empty, where debug information is to say that the program's own files are. */
  const char *source_folder;
};

/* Whether a file belongs in source_folder. A header has a path, and stays where that leads. */
static inline bool weir_is_copied_source(const struct weir_source_file *file) {
  return !strchr(file->name, '/');
}

enum weir_outcome {
  WEIR_OUTCOME_DONE,
  /* Done, but another run may give another result: the source reads the clock. */
  WEIR_OUTCOME_DONE_FOR_NOW,
  WEIR_OUTCOME_BAD_OPTIONS,
  WEIR_OUTCOME_FAILED,
  /* Failed, and the server has ended. */
  WEIR_OUTCOME_DIED,
  /* Not final. The output is the outline of the code that will follow. */
  WEIR_OUTCOME_UNDER_WAY,
};

/* An outline is the start of a struct weir_code: all but the function. */
#define WEIR_OUTLINE_BYTES offsetof(struct weir_code, run)

/* A path that the preprocessor tried. A result holds while all of them are as they were. */
struct weir_dependency {
  const char *path;
  uint32_t exists;
  struct weir_digest digest; /* of the file, if it exists */
};

struct weir_reply {
  uint32_t outcome; /* enum weir_outcome */
  const char *log;
  uint32_t dependency_count;
  struct weir_dependency *dependencies;
  struct weir_bytes output;
};

void weir_code_request(struct weir_codec *codec, struct weir_request *request);
void weir_code_reply(struct weir_codec *codec, struct weir_reply *reply);

/* Both return false and set errno on failure: EPIPE or ECONNRESET if the peer hung up before it
 * read all that was sent, ENODATA if it hung up later, EAGAIN after the socket's time-out, and
 * EPROTO for a frame of another release. Sending is async-signal-safe. */
bool weir_send_frame(int socket, struct weir_bytes fields);
bool weir_receive_frame(int socket, struct weir_owner *owner, struct weir_bytes *fields);

#endif
