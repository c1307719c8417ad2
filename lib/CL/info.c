/* Looks up a query in a table, and copies the answer out. */
#include "info.h"

const struct weir_answer *weir_find_answer(const struct weir_answer *table, size_t rows,
                                           cl_uint name) {
  for (size_t row = 0; row < rows; row++)
    if (table[row].name == name)
      return &table[row];
  return NULL;
}

cl_int weir_give_answer(struct weir_query query, const struct weir_answer *answer) {
  WEIR_REQUIRE(answer, CL_INVALID_VALUE, "there is no query 0x%x", query.name);
  WEIR_REQUIRE(!query.value || query.capacity >= answer->size, CL_INVALID_VALUE,
               "the answer takes %zu bytes, and there is room for %zu", answer->size,
               query.capacity);
  if (query.value && answer->size)
    memcpy(query.value, answer->bytes, answer->size);
  if (query.size)
    *query.size = answer->size;
  return CL_SUCCESS;
}
