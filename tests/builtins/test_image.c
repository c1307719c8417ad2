/* Reading and writing images from kernels. */
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
  ITEMS = 16,
  LARGEST_PIXEL = 16,
  TEXT_BYTES = 512
};

/* A pixel, the colour that reading it gives, and one that writing turns into it. */
struct pixel_case {
  cl_image_format format;
  const char *suffix;
  size_t bytes;
  const void *pixel;
  float read[4];
  const char *written;
};

#define PIXEL(type, ...)                                                                           \
  sizeof((type[]){__VA_ARGS__}), (const type[]) {                                                  \
    __VA_ARGS__                                                                                    \
  }

static const struct pixel_case pixel_cases[] = {
    {{CL_R, CL_UNORM_INT8}, "f", PIXEL(cl_uchar, 255), {1, 0, 0, 1}, "(float4)(7, 0, 0, 0)"},
    {{CL_A, CL_SNORM_INT16}, "f", PIXEL(cl_short, -32768), {0, 0, 0, -1}, "(float4)(0, 0, 0, -2)"},
    {{CL_RG, CL_HALF_FLOAT},
     "f",
     PIXEL(cl_half, 0x3c00, 0xc100),
     {1, -2.5F, 0, 1},
     "(float4)(1, -2.5f, 3, 4)"},
    {{CL_R, CL_HALF_FLOAT}, "h", PIXEL(cl_half, 0xc100), {-2.5F, 0, 0, 1}, "(half4)(-2.5h)"},
    {{CL_BGRA, CL_UNORM_INT8},
     "f",
     PIXEL(cl_uchar, 0, 51, 255, 102),
     {1, 0.2F, 0, 0.4F},
     "(float4)(1, 0.2f, NAN, 0.4f)"},
    {{CL_ARGB, CL_SIGNED_INT8},
     "i",
     PIXEL(cl_char, 4, -128, 127, -3),
     {-128, 127, -3, 4},
     "(int4)(-999, 999, -3, 4)"},
    {{CL_RGBA, CL_UNSIGNED_INT16},
     "ui",
     PIXEL(cl_ushort, 1, 2, 3, 65535),
     {1, 2, 3, 65535},
     "(uint4)(1, 2, 3, -1)"},
    {{CL_RG, CL_SIGNED_INT32},
     "i",
     PIXEL(cl_int, -70000, 5),
     {-70000, 5, 0, 1},
     "(int4)(-70000, 5, 6, 7)"},
    {{CL_RGBA, CL_FLOAT},
     "f",
     PIXEL(cl_float, 1, 2, 3, -4),
     {1, 2, 3, -4},
     "(float4)(1, 2, 3, -4)"},
    {{CL_INTENSITY, CL_FLOAT}, "f", PIXEL(cl_float, 3), {3, 3, 3, 3}, "(float4)(3, 0, 0, 0)"},
    {{CL_LUMINANCE, CL_UNORM_INT16},
     "f",
     PIXEL(cl_ushort, 13107),
     {0.2F, 0.2F, 0.2F, 1},
     "(float4)(0.2f, 0, 0, 0)"},
    {{CL_sRGBA, CL_UNORM_INT8},
     "f",
     PIXEL(cl_uchar, 0, 128, 255, 51),
     {0, 0.2158605F, 1, 0.2F},
     NULL},
};

static cl_mem make_image(cl_mem_flags access, const cl_image_format *format,
                         const cl_image_desc *shape, void *pixels) {
  cl_int status;
  cl_mem image =
      clCreateImage(test_context(), access | CL_MEM_COPY_HOST_PTR, format, shape, pixels, &status);
  assert_success(status);
  return image;
}

/* Every work-item evaluates `colour`, in which i is its id. */
static void expect_colour(cl_mem image, const char *type, const char *colour,
                          const float expected[4]) {
  char source[TEXT_BYTES];
  snprintf(source, sizeof source,
           "kernel void test(read_only %s image, global float4 *out) {\n"
           "  int i = get_global_id(0);\n"
           "  out[i] = convert_float4(%s);\n"
           "}\n",
           type, colour);
  cl_kernel kernel = test_kernel(source, "");
  float colours[ITEMS][4];
  cl_mem out = test_buffer(sizeof colours, NULL);
  TEST_ARGUMENTS(kernel, TEST_BUFFER(image), TEST_BUFFER(out));
  test_launch(kernel, ITEMS, ITEMS);
  test_read(out, colours, sizeof colours);
  for (size_t i = 0; i < ITEMS; i++)
    for (size_t channel = 0; channel < 4; channel++)
      if (!(fabsf(colours[i][channel] - expected[channel]) < 1e-5F))
        fail_msg("channel %zu of %s is %g, not %g", channel, colour, colours[i][channel],
                 expected[channel]);
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
}

static const cl_image_desc one_row = {
    .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = ITEMS, .image_height = 1};

TEST(each_format_is_read) {
  for (size_t c = 0; c < TEST_COUNT(pixel_cases); c++) {
    const struct pixel_case *test = &pixel_cases[c];
    char pixels[ITEMS * LARGEST_PIXEL], colour[TEXT_BYTES / 4];
    for (size_t i = 0; i < ITEMS; i++)
      memcpy(pixels + i * test->bytes, test->pixel, test->bytes);
    cl_mem image = make_image(CL_MEM_READ_ONLY, &test->format, &one_row, pixels);
    snprintf(colour, sizeof colour, "read_image%s(image, (int2)(i, 0))", test->suffix);
    expect_colour(image, "image2d_t", colour, test->read);
    assert_success(clReleaseMemObject(image));
  }
}

/* The first pixel stays as it was, and the last work-item's write falls outside. */
static void check_write(const struct pixel_case *test) {
  char pixels[ITEMS * LARGEST_PIXEL] = {0}, untouched[LARGEST_PIXEL] = {0}, source[TEXT_BYTES];
  cl_mem image = make_image(CL_MEM_WRITE_ONLY, &test->format, &one_row, pixels);
  snprintf(source, sizeof source,
           "kernel void test(write_only image2d_t image) {\n"
           "  write_image%s(image, (int2)(get_global_id(0) + 1, 0), %s);\n"
           "}\n",
           test->suffix, test->written);
  cl_kernel kernel = test_kernel(source, "");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(image));
  test_launch(kernel, ITEMS, ITEMS);
  assert_success(clEnqueueReadImage(test_queue(), image, CL_TRUE, (size_t[]){0, 0, 0},
                                    (size_t[]){ITEMS, 1, 1}, 0, 0, pixels, 0, NULL, NULL));
  for (size_t i = 0; i < ITEMS; i++)
    assert_memory_equal(pixels + i * test->bytes, i ? test->pixel : untouched, test->bytes);
  assert_success(clReleaseMemObject(image));
  assert_success(clReleaseKernel(kernel));
}

TEST(each_format_is_written) {
  for (size_t c = 0; c < TEST_COUNT(pixel_cases); c++)
    if (pixel_cases[c].written)
      check_write(&pixel_cases[c]);
}

/* On an image of 4 x 2 (x 2) pixels with the values 1, 2, 3 and so on. */
struct sample_case {
  const char *sampler;
  const char *at;
  float red;
};

static void check_samples(const cl_image_desc *shape, const char *type,
                          const struct sample_case *cases, size_t count) {
  float pixels[4 * 2 * 2];
  for (size_t i = 0; i < TEST_COUNT(pixels); i++)
    pixels[i] = (float)i + 1;
  cl_mem image = make_image(CL_MEM_READ_ONLY, &(cl_image_format){CL_R, CL_FLOAT}, shape, pixels);
  for (size_t i = 0; i < count; i++) {
    char colour[TEXT_BYTES / 2];
    snprintf(colour, sizeof colour, "({ const sampler_t s = %s; read_imagef(image, s, %s); })",
             cases[i].sampler, cases[i].at);
    expect_colour(image, type, colour, (float[]){cases[i].red, 0, 0, 1});
  }
  assert_success(clReleaseMemObject(image));
}

#define NEAREST(address) "CLK_FILTER_NEAREST | CLK_ADDRESS_" address
#define LINEAR(address) "CLK_FILTER_LINEAR | CLK_ADDRESS_" address
#define NORMALIZED "CLK_NORMALIZED_COORDS_TRUE | "

TEST(samplers_address_and_filter) {
  static const struct sample_case cases[] = {
      {NEAREST("CLAMP"), "(int2)(4 + i, 1)", 0},
      {NEAREST("CLAMP_TO_EDGE"), "(int2)(-i, 9)", 5},
      {NEAREST("NONE"), "(float2)(1e30f + i, -1e30f)", 4},
      {NORMALIZED NEAREST("REPEAT"), "(float2)(i - 0.1f, 0.75f)", 8},
      {NORMALIZED NEAREST("MIRRORED_REPEAT"), "(float2)(2 * i - 0.3f, 1.25f)", 6},
      {LINEAR("CLAMP_TO_EDGE"), "(float2)(1.25f, 1)", 3.75F},
      {LINEAR("CLAMP"), "(float2)(4, 0.5f)", 2},
      {NORMALIZED LINEAR("REPEAT"), "(float2)(i, 0.25f)", 2.5F},
  };
  cl_image_desc shape = {.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 4, .image_height = 2};
  check_samples(&shape, "image2d_t", cases, TEST_COUNT(cases));
}

TEST(depth_is_filtered_and_layers_are_not) {
  cl_image_desc shape = {CL_MEM_OBJECT_IMAGE3D, 4, 2, .image_depth = 2, .image_array_size = 2};
  struct sample_case between = {LINEAR("CLAMP"), "(float4)(0.5f, 0.5f, 0.75f, 0)", 3};
  check_samples(&shape, "image3d_t", &between, 1);
  shape.image_type = CL_MEM_OBJECT_IMAGE2D_ARRAY;
  between.red = 9;
  check_samples(&shape, "image2d_array_t", &between, 1);
  shape.image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY;
  check_samples(&shape, "image1d_array_t",
                &(struct sample_case){NEAREST("CLAMP"), "(int2)(1, 7 + i)", 6}, 1);
}

/* Runs a kernel on one row's worth of work-items, and reads the image back. */
static void run_on_image(const char *source, cl_mem image, size_t rows, void *pixels) {
  cl_kernel kernel = test_kernel(source, "-cl-std=CL3.0");
  TEST_ARGUMENTS(kernel, TEST_BUFFER(image));
  test_launch(kernel, ITEMS, ITEMS);
  assert_success(clEnqueueReadImage(test_queue(), image, CL_TRUE, (size_t[]){0, 0, 0},
                                    (size_t[]){ITEMS, rows, 1}, 0, 0, pixels, 0, NULL, NULL));
  assert_success(clReleaseKernel(kernel));
}

TEST(depth_images_hold_one_float) {
  static const cl_image_format format = {CL_DEPTH, CL_UNORM_INT16};
  cl_ushort pixels[ITEMS] = {0};
  cl_mem image = make_image(CL_MEM_READ_WRITE, &format, &one_row, pixels);
  assert_success(clEnqueueFillImage(test_queue(), image, &(float){0.2F}, (size_t[]){0, 0, 0},
                                    (size_t[]){ITEMS, 1, 1}, 0, NULL, NULL));
  run_on_image("kernel void test(read_write image2d_depth_t image) {\n"
               "  int2 at = (int2)(get_global_id(0), get_image_height(image) - 1);\n"
               "  write_imagef(image, at, read_imagef(image, at) * at.x);\n"
               "}\n",
               image, 1, pixels);
  assert_int_equal(pixels[2], 26214);
  assert_int_equal(pixels[ITEMS - 1], 65535);
  expect_colour(image, "image2d_depth_t",
                "(float4)read_imagef(image, " LINEAR("CLAMP") ", (float2)(1.5f, 1))",
                (float[]){0.1F, 0.1F, 0.1F, 0.1F});
  assert_success(clReleaseMemObject(image));

  cl_int status;
  cl_image_desc line = {.image_type = CL_MEM_OBJECT_IMAGE1D, .image_width = ITEMS};
  assert_null(clCreateImage(test_context(), 0, &format, &line, NULL, &status));
  assert_int_equal(status, CL_IMAGE_FORMAT_NOT_SUPPORTED);
}

/* The first two rows go to the next two and beyond the last, a pixel and a half to the right. */
TEST(blocks_are_the_bytes_of_an_image) {
  cl_uchar pixels[3][ITEMS * 4];
  for (size_t i = 0; i < sizeof pixels; i++)
    pixels[i / sizeof *pixels][i % sizeof *pixels] = (cl_uchar)i;
  cl_image_desc shape = one_row;
  shape.image_height = 3;
  cl_mem image =
      make_image(CL_MEM_READ_WRITE, &(cl_image_format){CL_RGBA, CL_UNORM_INT8}, &shape, pixels);
  run_on_image("__attribute__((intel_reqd_sub_group_size(16)))\n"
               "kernel void test(read_write image2d_t image) {\n"
               "  uint2 block = intel_sub_group_block_read2(image, (int2)(-2, 0));\n"
               "  intel_sub_group_block_write2(image, (int2)(4, 2), block.yx);\n"
               "}\n",
               image, 3, pixels);
  static const cl_uchar start[] = {128, 129, 130, 131, 66, 67, 64, 65, 66, 67, 68, 69};
  assert_memory_equal(pixels[2], start, sizeof start);
  assert_int_equal(pixels[2][ITEMS * 4 - 1], 121);
  assert_success(clReleaseMemObject(image));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_format_is_read),
      cmocka_unit_test(each_format_is_written),
      cmocka_unit_test(samplers_address_and_filter),
      cmocka_unit_test(depth_is_filtered_and_layers_are_not),
      cmocka_unit_test(depth_images_hold_one_float),
      cmocka_unit_test(blocks_are_the_bytes_of_an_image),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
