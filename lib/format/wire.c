/* Codes, sends and receives the compile server's messages. */
#include "format/wire.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>

/* An upgrade may put a new weircc beside a driver that is still running. The last byte is the
 * version of the messages: raise it when they change. */
static const uint32_t FRAME_MAGIC = 0x57495203;

struct frame_header {
  uint32_t magic;
  uint32_t size;
};

void weir_code_request(struct weir_codec *codec, struct weir_request *request) {
  weir_codec_u32(codec, &request->kind);
  weir_codec_string(codec, &request->folder);
  weir_codec_string(codec, &request->options);
  weir_codec_bytes(codec, &request->source);
  weir_codec_files(codec, &request->headers, &request->header_count);
  request->inputs =
      weir_codec_array(codec, request->inputs, &request->input_count, sizeof *request->inputs);
  for (uint32_t i = 0; i < request->input_count; i++)
    weir_codec_bytes(codec, &request->inputs[i]);
  weir_codec_string(codec, &request->kernel);
  weir_codec_string(codec, &request->cpu);
  weir_codec_raw(codec, &request->variant, sizeof request->variant);
  weir_codec_u32(codec, &request->explain);
  weir_codec_string(codec, &request->source_folder);
}

void weir_code_reply(struct weir_codec *codec, struct weir_reply *reply) {
  weir_codec_u32(codec, &reply->outcome);
  weir_codec_string(codec, &reply->log);
  reply->dependencies = weir_codec_array(codec, reply->dependencies, &reply->dependency_count,
                                         sizeof *reply->dependencies);
  for (uint32_t i = 0; i < reply->dependency_count; i++) {
    weir_codec_string(codec, &reply->dependencies[i].path);
    weir_codec_u32(codec, &reply->dependencies[i].exists);
    weir_codec_digest(codec, &reply->dependencies[i].digest);
  }
  weir_codec_bytes(codec, &reply->output);
}

static bool send_all(int socket, const void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t sent = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
    if (sent >= 0)
      done += (size_t)sent;
    else if (errno != EINTR)
      return false;
  }
  return true;
}

static bool receive_all(int socket, void *data, size_t size) {
  for (size_t done = 0; done < size;) {
    ssize_t received = recv(socket, (char *)data + done, size - done, 0);
    if (received == 0)
      errno = ENODATA;
    if (received > 0)
      done += (size_t)received;
    else if (errno != EINTR)
      return false;
  }
  return true;
}

bool weir_send_frame(int socket, struct weir_bytes fields) {
  if (fields.size > UINT32_MAX) {
    errno = EMSGSIZE;
    return false;
  }
  struct frame_header header = {FRAME_MAGIC, (uint32_t)fields.size};
  return send_all(socket, &header, sizeof header) && send_all(socket, fields.data, fields.size);
}

bool weir_receive_frame(int socket, struct weir_owner *owner, struct weir_bytes *fields) {
  struct frame_header header;
  if (!receive_all(socket, &header, sizeof header))
    return false;
  if (header.magic != FRAME_MAGIC) {
    errno = EPROTO;
    return false;
  }
  void *data = weir_owner_adopt(owner, malloc(header.size + (size_t)1));
  *fields = (struct weir_bytes){data, header.size};
  return data && receive_all(socket, data, header.size);
}
