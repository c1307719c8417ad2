/* Lists of values: `7`, `7*4`, `0..15`, `30..0:-2`, `_*3` and `~SEED`. Hosts are little-endian. */
#include "values.h"

#include "noise.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct element_type element_types[] = {
    {"char", 1, SIGNED_INTEGER},     {"uchar", 1, UNSIGNED_INTEGER}, {"short", 2, SIGNED_INTEGER},
    {"ushort", 2, UNSIGNED_INTEGER}, {"int", 4, SIGNED_INTEGER},     {"uint", 4, UNSIGNED_INTEGER},
    {"long", 8, SIGNED_INTEGER},     {"ulong", 8, UNSIGNED_INTEGER}, {"float", 4, FLOATING},
    {"double", 8, FLOATING},
};

/* A list being filled. */
struct filler {
  const struct element_type *type;
  struct values *values;
  size_t filled, count;
};

const struct element_type *find_element_type(const char *name) {
  for (size_t i = 0; i < sizeof element_types / sizeof *element_types; i++)
    if (strcmp(element_types[i].name, name) == 0)
      return &element_types[i];
  return NULL;
}

static uint64_t extended(const struct element_type *type, uint64_t bits) {
  size_t spare = 64 - (8 * type->size);
  if (type->kind == SIGNED_INTEGER)
    return (uint64_t)((int64_t)(bits << spare) >> spare);
  return bits << spare >> spare;
}

static uint64_t floating_bits(const struct element_type *type, double value) {
  float narrow = (float)value;
  uint64_t bits = 0;
  memcpy(&bits, type->size == sizeof narrow ? (void *)&narrow : (void *)&value, type->size);
  return bits;
}

static bool read_integer(char **cursor, bool is_signed, uint64_t *value) {
  char *start = *cursor;
  int radix = strncmp(start + (*start == '-'), "0x", 2) == 0 ? 16 : 10;
  errno = 0;
  *value = is_signed ? (uint64_t)strtoll(start, cursor, radix) : strtoull(start, cursor, radix);
  return *cursor != start && errno == 0 && (is_signed || *start != '-');
}

/* The ends of a range are integers, whatever the type. */
static bool read_range_end(char **cursor, const struct element_type *type, uint64_t *value) {
  return read_integer(cursor, type->kind != UNSIGNED_INTEGER, value) &&
         (type->kind == FLOATING || extended(type, *value) == *value);
}

static bool append(struct filler *list, uint64_t bits, bool is_free) {
  if (list->filled == list->count)
    return false;
  memcpy(list->values->bytes + (list->filled * list->type->size), &bits, list->type->size);
  list->values->is_free[list->filled++] = is_free;
  return true;
}

static const char not_a_value[] = "not a value of this type";
static const char too_many[] = "more values than elements";

static const char *parse_range(struct filler *list, char *word) {
  uint64_t first;
  uint64_t last;
  uint64_t step = 1;
  if (!read_range_end(&word, list->type, &first) || strncmp(word, "..", 2) != 0)
    return not_a_value;
  word += 2;
  if (!read_range_end(&word, list->type, &last))
    return not_a_value;
  if (*word == ':' && (word++, !read_integer(&word, true, &step)))
    return not_a_value;
  bool falls = (int64_t)step < 0;
  bool ends_lower =
      list->type->kind == UNSIGNED_INTEGER ? last < first : (int64_t)(last - first) < 0;
  if (*word || step == 0 || (first != last && falls != ends_lower) ||
      (falls ? first - last : last - first) % (falls ? -step : step) != 0)
    return "the range's step does not lead to its end";
  for (uint64_t value = first;; value += step) {
    bool is_floating = list->type->kind == FLOATING;
    if (!append(list, is_floating ? floating_bits(list->type, (double)(int64_t)value) : value,
                false))
      return too_many;
    if (value == last)
      return NULL;
  }
}

static const char *parse_noise(struct filler *list, char *word) {
  uint64_t seed;
  if (list->type->kind == FLOATING || !read_integer(&word, false, &seed) || *word)
    return not_a_value;
  for (uint64_t i = 0; append(list, noise(seed, i), false); i++)
    ;
  return NULL;
}

static const char *parse_repeated(struct filler *list, char *word) {
  char *end = word;
  uint64_t bits = 0;
  uint64_t repeats = 1;
  if (*word == '_')
    end++;
  else if (list->type->kind == FLOATING)
    bits = floating_bits(list->type, list->type->size == sizeof(float) ? (double)strtof(word, &end)
                                                                       : strtod(word, &end));
  else if (!read_range_end(&end, list->type, &bits))
    return not_a_value;
  if (end == word || (*end == '*' && (end++, !read_integer(&end, false, &repeats))) || *end)
    return not_a_value;
  for (uint64_t i = 0; i < repeats; i++)
    if (!append(list, bits, *word == '_'))
      return too_many;
  return NULL;
}

const char *parse_values(char *text, const struct element_type *type, size_t count,
                         struct values *values, const char **culprit) {
  struct filler list = {.type = type, .values = values, .count = count};
  *culprit = type->name;
  values->bytes = calloc(count, type->size);
  values->is_free = calloc(count, sizeof(bool));
  if (!values->bytes || !values->is_free)
    return "not enough memory for the buffer";
  char *rest = NULL;
  for (char *word = strtok_r(text, " \t,", &rest); word; word = strtok_r(NULL, " \t,", &rest)) {
    const char *error = NULL;
    if (*word == '~')
      error = parse_noise(&list, word + 1);
    else
      error = strstr(word, "..") ? parse_range(&list, word) : parse_repeated(&list, word);
    *culprit = word;
    if (error)
      return error;
  }
  return list.filled == 0 || list.filled == count ? NULL : "fewer values than elements";
}

void free_values(struct values *values) {
  free(values->bytes);
  free(values->is_free);
}

void print_element(FILE *out, const struct element_type *type, const unsigned char *element) {
  union {
    uint64_t bits;
    float single;
    double twice;
  } value = {0};
  memcpy(&value, element, type->size);
  if (type->kind == FLOATING && type->size == sizeof(float))
    fprintf(out, "%.9g", (double)value.single);
  else if (type->kind == FLOATING)
    fprintf(out, "%.17g", value.twice);
  else if (type->kind == SIGNED_INTEGER)
    fprintf(out, "%" PRId64, (int64_t)extended(type, value.bits));
  else
    fprintf(out, "%" PRIu64, value.bits);
}
