/* The host's side of printf. */
#include "printf/printer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define TYPES(...) ((const struct weir_print_type[]){__VA_ARGS__, {WEIR_PRINT_END, 0, 0}})
#define VALUES(...) ((const uint64_t[]){__VA_ARGS__})
#define INTEGERS(bytes, count) {WEIR_PRINT_INTEGER, bytes, count}
#define INT INTEGERS(4, 1)
#define FLOATS(count) {WEIR_PRINT_FLOAT, 4, count}
#define POINTER {WEIR_PRINT_POINTER, 8, 1}

enum {
  ROOM = 100
};

static uint64_t bits_of(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static void expect(bool is_mismatched, const char *expected, const char *format,
                   const struct weir_print_type *types, const uint64_t *values) {
  struct weir_printf_text text = weir_format_printf(format, types, values, ROOM);
  assert_non_null(text.text);
  assert_string_equal(text.text, expected);
  assert_int_equal(text.length, strlen(expected));
  assert_int_equal(text.is_mismatched, is_mismatched);
  free(text.text);
}

#define expect_text(...) expect(false, __VA_ARGS__)
#define expect_best_effort(...) expect(true, __VA_ARGS__)

static void scalars_follow_c(void **state) {
  (void)state;
  expect_text("-1 ffffffff 100%", "%d %x 100%%", TYPES(INT, INT), VALUES(0xffffffff, 0xffffffff));
  expect_text("[+0042] [0x2a  ]", "[%+05d] [%-#6x]", TYPES(INT, INT), VALUES(42, 42));
  expect_text("-128 65535", "%hhd %hu", TYPES(INT, INT), VALUES(0x180, 0xffffffff));
  expect_text("18446744073709551615", "%lu", TYPES(INTEGERS(8, 1)), VALUES(UINT64_MAX));
  expect_text("1.50e+00", "%.2e", TYPES(FLOATS(1)), VALUES(bits_of(1.5)));
  expect_text("  ab|c", "%4.2s|%c", TYPES(POINTER, INT), VALUES((uintptr_t)"abc", 'c'));
  expect_text("-2 3", "%td %ju", TYPES(INTEGERS(8, 1), INTEGERS(8, 1)), VALUES(-2, 3));
  expect_text("7  |", "%*d|", TYPES(INT, INT), VALUES((uint32_t)-3, 7));
}

static void vectors_are_separated_by_commas(void **state) {
  (void)state;
  expect_text("-1,2,3", "%v3hhd", TYPES(INTEGERS(1, 3)), VALUES(0xff, 2, 3));
  expect_text(" 1.0,-2.5 7", "%4.1v2hlf %d", TYPES(FLOATS(2), INT),
              VALUES(bits_of(1), bits_of(-2.5), 7));
}

static void an_argument_that_does_not_suit_prints_as_its_type(void **state) {
  (void)state;
  expect_best_effort("[  -7] 8", "[%4.2f] %s", TYPES(INT, INT), VALUES((uint32_t)-7, 8));
  expect_best_effort("1.5 2", "%d %d", TYPES(FLOATS(1), INT), VALUES(bits_of(1.5), 2));
  expect_best_effort("4294967296", "%f", TYPES(INTEGERS(8, 1)), VALUES(1ULL << 32));
  expect_best_effort("-1,2 3", "%d %v4d", TYPES(INTEGERS(1, 2), INT), VALUES(0xff, 2, 3));
}

static void what_is_no_conversion_prints_as_text(void **state) {
  (void)state;
  expect_best_effort("1 %5d", "%d %5d", TYPES(INT), VALUES(1));
  expect_best_effort("50%\n1", "50%\n%d", TYPES(INT), VALUES(1));
  static const char *const formats[] = {"%", "%n", "%v1d", "%*d", "%99999999999d"};
  for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
    expect_best_effort(formats[i], formats[i], TYPES(INT), VALUES(1));
}

static void a_launch_prints_whole_calls_up_to_the_limit(void **state) {
  (void)state;
  assert_null(weir_format_printf("%101d", TYPES(INT), VALUES(1), ROOM).text);
  assert_null(weir_format_printf("%.101d", TYPES(INT), VALUES(1), ROOM).text);
  struct weir_printer printer = {WEIR_PRINT_LIMIT - 4};
  assert_int_equal(weir_printer_print(&printer, "# %d\n", TYPES(INT), VALUES(42)), -1);
  assert_int_equal(weir_printer_print(&printer, "# %d\n", TYPES(INT), VALUES(4)), 0);
  assert_int_equal(printer.printed_bytes, WEIR_PRINT_LIMIT);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(scalars_follow_c),
      cmocka_unit_test(vectors_are_separated_by_commas),
      cmocka_unit_test(an_argument_that_does_not_suit_prints_as_its_type),
      cmocka_unit_test(what_is_no_conversion_prints_as_text),
      cmocka_unit_test(a_launch_prints_whole_calls_up_to_the_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
