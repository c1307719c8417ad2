/* Where #include finds embedded headers and files. */
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* The VALUE of a source that includes `include`, beside one embedded header. */
static cl_int value_with(const char *include, const char *name, const char *text) {
  char source[256];
  snprintf(source, sizeof source,
           "#include %s\nkernel void test(global int *out) { *out = VALUE; }", include);
  cl_program header = test_source(text), object = test_source(source);
  assert_success(clCompileProgram(object, 0, NULL, "-I folder", 1, &header, &name, NULL, NULL));
  cl_int value = 0;
  cl_program linked = clLinkProgram(test_context(), 0, NULL, NULL, 1, &object, NULL, NULL, &value);
  assert_success(value);
  cl_kernel kernel = test_kernel_of(linked, "test");
  cl_mem out = test_buffer(sizeof value, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(out));
  test_launch(kernel, 1, 1);
  test_read(out, &value, sizeof value);
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
  const cl_program all[] = {header, object, linked};
  for (size_t i = 0; i < TEST_COUNT(all); i++)
    assert_success(clReleaseProgram(all[i]));
  return value;
}

TEST(spellings_of_a_name_are_one_header) {
  static const char *const pairs[][2] = {
      {"\"a/../h.h\"", "a/../h.h"}, {"<a/../h.h>", "h.h"},    {"\"h.h\"", "a/../h.h"},
      {"\"a//h.h\"", "a//h.h"},     {"<a/h.h>", "a/./h.h"},   {"\"../h.h\"", "../h.h"},
      {"<../h.h>", "../h.h"},       {"<both.h>", "./both.h"}, {"\"/absent/h.h\"", "/absent//h.h"},
  };
  for (size_t i = 0; i < TEST_COUNT(pairs); i++)
    assert_int_equal(value_with(pairs[i][0], pairs[i][1], "#define VALUE 7\n"), 7);
}

TEST(the_current_folder_comes_after_those_of_the_options) {
  assert_int_equal(value_with("<both.h>", "other.h", "\n"), 2);
  assert_int_equal(value_with("<other.h>", "other.h", "#include \"both.h\"\n"), 2);
  assert_int_equal(value_with("<here.h>", "other.h", "\n"), 3);
}

static const char *const FILES[] = {"both.h", "folder/both.h", "here.h"};
static char scratch[] = "/tmp/weir-headers-XXXXXX";

/* Each file's VALUE is its number, from 1. */
static int make_files(void **state) {
  (void)state;
  if (!mkdtemp(scratch) || chdir(scratch) != 0 || mkdir("folder", S_IRWXU) != 0)
    return -1;
  for (size_t i = 0; i < TEST_COUNT(FILES); i++) {
    FILE *file = fopen(FILES[i], "w");
    if (!file)
      return -1;
    fprintf(file, "#define VALUE %zu\n", i + 1);
    fclose(file);
  }
  return 0;
}

static int remove_files(void **state) {
  (void)state;
  for (size_t i = 0; i < TEST_COUNT(FILES); i++)
    unlink(FILES[i]);
  rmdir("folder");
  return rmdir(scratch);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(spellings_of_a_name_are_one_header),
      cmocka_unit_test(the_current_folder_comes_after_those_of_the_options),
  };
  return cmocka_run_group_tests(tests, make_files, remove_files);
}
