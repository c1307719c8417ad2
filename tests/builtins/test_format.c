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

static void expect_text(const char *expected, const char *format,
                        const struct weir_print_type *types, const uint64_t *values) {
  size_t length;
  char *text = weir_format(format, types, values, ROOM, &length);
  assert_non_null(text);
  assert_string_equal(text, expected);
  assert_int_equal(length, strlen(expected));
  free(text);
}

static void scalars_follow_c(void **state) {
  (void)state;
  expect_text("-1 ffffffff 100%", "%d %x 100%%", TYPES(INT, INT), VALUES(0xffffffff, 0xffffffff));
  expect_text("[+0042] [0x2a  ]", "[%+05d] [%-#6x]", TYPES(INT, INT), VALUES(42, 42));
  expect_text("-128 65535", "%hhd %hu", TYPES(INT, INT), VALUES(0x180, 0xffffffff));
  expect_text("18446744073709551615", "%lu", TYPES(INTEGERS(8, 1)), VALUES(UINT64_MAX));
  expect_text("1.50e+00", "%.2e", TYPES(FLOATS(1)), VALUES(bits_of(1.5)));
  expect_text("  ab|c", "%4.2s|%c", TYPES(POINTER, INT), VALUES((uintptr_t)"abc", 'c'));
  expect_text("7  |", "%*d|", TYPES(INT, INT), VALUES((uint32_t)-3, 7));
}

static void vectors_are_separated_by_commas(void **state) {
  (void)state;
  expect_text("-1,2,3", "%v3hhd", TYPES(INTEGERS(1, 3)), VALUES(0xff, 2, 3));
  expect_text(" 1.0,-2.5 7", "%4.1v2hlf %d", TYPES(FLOATS(2), INT),
              VALUES(bits_of(1), bits_of(-2.5), 7));
}

static void formats_that_do_not_suit_are_refused(void **state) {
  (void)state;
  static const char *const formats[] = {"%s",  "%f",    "%v2d",   "%d %d",        "%", "%n", "%v1d",
                                        "%*d", "%101d", "%.101d", "%99999999999d"};
  for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
    size_t length;
    if (weir_format(formats[i], TYPES(INT), VALUES(1), ROOM, &length))
      fail_msg("%s was accepted", formats[i]);
  }
}

static void a_launch_keeps_whole_calls_up_to_the_limit(void **state) {
  (void)state;
  struct weir_printer printer = WEIR_PRINTER_INIT;
  enum {
    WIDTH = WEIR_PRINT_LIMIT / 2 - 1
  };
  for (int call = 0; call < 3; call++)
    assert_int_equal(weir_printer_print(&printer, "%*d", TYPES(INT, INT), VALUES(WIDTH, 1)),
                     call < 2 ? 0 : -1);
  assert_int_equal(weir_printer_print(&printer, "%d", TYPES(INT), VALUES(42)), 0);
  assert_int_equal(printer.length, WEIR_PRINT_LIMIT);
  assert_memory_equal(printer.text + WEIR_PRINT_LIMIT - 4, " 142", 4);
  free(printer.text);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(scalars_follow_c),
      cmocka_unit_test(vectors_are_separated_by_commas),
      cmocka_unit_test(formats_that_do_not_suit_are_refused),
      cmocka_unit_test(a_launch_keeps_whole_calls_up_to_the_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
