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
  /* An exchange whose result is not used, which is how OpenCL C 1.x stores atomically. */
  WEIR_SITE_DISCARDS = 128,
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
  WEIR_EVENT_RETURN, /* the site */
};

#endif
