/* The clGet*Info calls answer from tables. */
#ifndef WEIR_INFO_H
#define WEIR_INFO_H

#include "api.h"

#include <string.h>

/* The last four parameters of a clGet*Info call. */
struct weir_query {
  cl_uint name;
  size_t capacity;
  void *value;
  size_t *size;
};

#define WEIR_QUERY                                                                                 \
  ((struct weir_query){param_name, param_value_size, param_value, param_value_size_ret})

struct weir_answer {
  cl_uint name;
  const void *bytes;
  size_t size;
};

#define WEIR_VALUE(name, type, ...) {(name), &(type){__VA_ARGS__}, sizeof(type)}
#define WEIR_HANDLE(name, handle) {(name), &(const void *){handle}, sizeof(void *)}
#define WEIR_TEXT(name, text) {(name), (text), strlen(text) + 1}
#define WEIR_LITERAL(name, text) {(name), (text), sizeof(text)}
#define WEIR_ARRAY(name, type, first, count) {(name), (first), (count) * sizeof(type)}
#define WEIR_EMPTY(name) {(name), NULL, 0}

/* The row for `name`, or NULL. */
const struct weir_answer *weir_find_answer(const struct weir_answer *table, size_t rows,
                                           cl_uint name);
/* A NULL answer means that the query is unknown. */
cl_int weir_give_answer(struct weir_query query, const struct weir_answer *answer);

#define WEIR_ANSWER(query, table)                                                                  \
  weir_give_answer(query, weir_find_answer(table, WEIR_COUNT(table), (query).name))

#endif
