/* The checker's names, and what checked code tells the driver.
 * Checked code is only ever cached, so none of this is a stored format. */
#ifndef WEIR_CHECK_H
#define WEIR_CHECK_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <weir/variant.h>

/* With enum weir_checks. These change no code, and `all` leaves them out. */
enum {
  WEIR_CHECK_SAME_VALUE = 256, /* also report unordered writes of one value */
  WEIR_CHECK_API = 512,
  WEIR_CHECK_LEAK = 1024,
};

#define WEIR_CHECK_NAMES                                                                           \
  "all, race, barrier, bounds, uninit, access, arithmetic, api, leak or same-value"

/* Reads a list such as "race,bounds". Gives 0 if it has an unknown name. */
static inline uint32_t weir_parse_checks(const char *list) {
  static const struct {
    const char *name;
    uint32_t checks;
  } names[] = {
      {"all", WEIR_ALL_KERNEL_CHECKS},
      {"race", WEIR_CHECK_RACE},
      {"barrier", WEIR_CHECK_BARRIER},
      {"bounds", WEIR_CHECK_BOUNDS},
      {"uninit", WEIR_CHECK_UNINIT},
      {"access", WEIR_CHECK_ACCESS},
      {"arithmetic", WEIR_CHECK_ARITHMETIC},
      {"api", WEIR_CHECK_API},
      {"leak", WEIR_CHECK_LEAK},
      {"same-value", WEIR_CHECK_RACE | WEIR_CHECK_SAME_VALUE},
  };
  uint32_t checks = 0;
  for (list += strspn(list, ", "); *list; list += strspn(list, ", ")) {
    size_t length = strcspn(list, ", ");
    uint32_t named = 0;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
      if (strlen(names[i].name) == length && strncmp(names[i].name, list, length) == 0)
        named = names[i].checks;
    if (!named)
      return 0;
    checks |= named;
    list += length;
  }
  return checks;
}

enum {
  WEIR_SITE_BITS = 18,
  /* No load or store moves more. Copies may. */
  WEIR_WIDEST_ACCESS = 128,
};

/* The object of a pointer that was loaded from memory or made from an integer. */
#define WEIR_UNKNOWN_OBJECT UINT32_MAX

/* Names are offsets into the table's text. Line 0 is no place. */
struct weir_source_place {
  uint32_t file, line, column;
};

enum weir_site_flags {
  WEIR_SITE_READS = 1,
  WEIR_SITE_WRITES = 2,
  WEIR_SITE_ATOMIC = 4,
  WEIR_SITE_RELEASES = 8,
  /* A struct or an array as a whole, with any padding. */
  WEIR_SITE_COPIES = 16,
  /* The value written is one byte, repeated. */
  WEIR_SITE_FILLS = 32,
  /* A volatile load, which counts as atomic: OpenCL C 1.x has no other way to poll. */
  WEIR_SITE_POLLS = 64,
  /* An atomic operation that computes from the old value, as an exchange does not. */
  WEIR_SITE_COMBINES = 1 << 7,
  /* A work-item's share of an async copy. */
  WEIR_SITE_ASYNC = 1 << 8,
  /* The read of wait_group_events' list. */
  WEIR_SITE_WAITS = 1 << 9,
  /* The memory of a collective, where only definedness is followed. */
  WEIR_SITE_INTERNAL = 1 << 10,
  /* It moves a value that may have padding. */
  WEIR_SITE_HAS_HOLES = 1 << 11,
  /* What it writes may be undefined: see the transit, or for a copy the read just before. */
  WEIR_SITE_CARRIES = 1 << 12,
  /* The transit has address_origin. */
  WEIR_SITE_DOUBTS_ADDRESS = 1 << 13,
  /* The transit has an index into an inner array. */
  WEIR_SITE_INDEXES = 1 << 14,
  WEIR_SITE_DIVIDES_BY_ZERO = 1 << 15,
  WEIR_SITE_OVERFLOWS = 1 << 16,
};

/* An access, a barrier or a return in the source. */
struct weir_site {
  struct weir_source_place place;
  struct weir_source_place call; /* in the kernel, if `place` is in a function that it calls */
  uint32_t flags;
  uint32_t object;        /* WEIR_UNKNOWN_OBJECT unless it is always the same */
  uint32_t element_bytes; /* what an index counts here */
  /* Unless component_bytes is 0, a vector of which only these components are meant. */
  uint16_t component_bytes, components;
  uint32_t alignment; /* what the source promises, or 0 */
  uint32_t fields;    /* of a copied struct: a text of enum weir_field_byte, which may be empty */
};

enum weir_field_byte {
  WEIR_FIELD_START = '[',
  WEIR_FIELD_REST = '-',
  /* Padding, and what need not be written whole: arrays and unions. */
  WEIR_FIELD_NONE = ' ',
};

/* Every value has a mask of its undefined bits, and an origin that says where they come from. Of
 * two origins the greater is kept. */
enum weir_value_origin {
  WEIR_DEFINED,
  /* A variable that has been neither written nor read. */
  WEIR_UNREAD,
  /* The result of a fault that has been reported already. */
  WEIR_REPORTED,
  /* Plus a site: the read of a variable, or a division. */
  WEIR_SITE_ORIGINS,
  /* The driver numbers these. */
  WEIR_MEMORY_ORIGINS = WEIR_SITE_ORIGINS + (1 << WEIR_SITE_BITS),
};

/* What an undefined value must not be used for. */
enum weir_sink {
  WEIR_SINK_BRANCH,
  WEIR_SINK_ADDRESS,
  WEIR_SINK_STORE,
  WEIR_SINK_ARGUMENT,
  WEIR_SINK_ATOMIC,
};

/* The arguments of an async copy. Steps are in bytes. */
struct weir_async_arguments {
  uint64_t to, from, to_step, from_step, count, element_bytes, event;
};

/* A work-item's private memory for what does not fit the arguments of the host's callbacks. */
struct weir_transit {
  /* What a plain write puts there. */
  union {
    char contents[WEIR_WIDEST_ACCESS];
    uint64_t source; /* for a copy */
  };
  /* Of the value that is written, and on return of the one that is read. */
  uint32_t origin, address_origin;
  uint8_t mask[WEIR_WIDEST_ACCESS];
  /* An index that lies outside its array, unless `length` is 0. */
  struct weir_index {
    int64_t index;
    uint64_t length;
  } inner;
  int32_t coordinates[4];
  struct weir_async_arguments copy; /* on return, with the event to give back */
};

enum weir_object_space {
  WEIR_OBJECT_PRIVATE,
  WEIR_OBJECT_GLOBAL,
  WEIR_OBJECT_CONSTANT,
  WEIR_OBJECT_LOCAL,
};

/* The first objects are the kernel's arguments. Those with a size of 0 get theirs at the launch. */
struct weir_checked_object {
  uint64_t bytes;
  uint32_t name;
  uint32_t space;
  uint32_t is_written;
  uint32_t element_bytes; /* 0 where only the sites know */
  uint32_t inner[2];      /* the last two lengths of an array of arrays, innermost first, or 0 */
};

/* The objects follow, then the sites, then the text. */
struct weir_check_table {
  uint32_t object_count, site_count;
};

/* The arguments of the host's check_event, with what `number` and `value` hold. */
enum weir_check_event {
  WEIR_EVENT_START,             /* nothing; the table's address */
  WEIR_EVENT_OBJECT,            /* an object whose address is kept in memory; that address */
  WEIR_EVENT_BARRIER,           /* before it: the site; the fence flags */
  WEIR_EVENT_SUB_GROUP_BARRIER, /* after it: the same */
  WEIR_EVENT_FENCE,
  WEIR_EVENT_RETURN,         /* the site */
  WEIR_EVENT_PRIVATE_MEMORY, /* nothing; its start */
  WEIR_EVENT_VARIABLE,       /* a private object whose life starts; its address */
  WEIR_EVENT_USE,            /* the site; an origin, plus an enum weir_sink times 2^32 */
  WEIR_EVENT_IMAGE_WRITE, /* the site; the transit, whose last coordinate is the image's object */
  WEIR_EVENT_ASYNC_COPY,  /* the site; the transit */
};

#endif
