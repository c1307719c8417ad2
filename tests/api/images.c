/* Images and samplers, from the host's side. */
#include "api/common.h"

#include <math.h>

static const cl_image_format BYTES = {CL_R, CL_UNSIGNED_INT8};
static const size_t ORIGIN[] = {0, 0, 0};

static cl_mem new_image(cl_image_format format, cl_image_desc description, void *contents) {
  return CREATE(clCreateImage, test_context(), contents ? CL_MEM_COPY_HOST_PTR : 0, &format,
                &description, contents);
}

static cl_image_desc flat(size_t width, size_t height) {
  return (cl_image_desc){
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
}

static void read_image(cl_mem image, size_t width, size_t height, void *pixels) {
  const size_t region[] = {width, height, 1};
  assert_success(
      clEnqueueReadImage(test_queue(), image, CL_TRUE, ORIGIN, region, 0, 0, pixels, NO_EVENTS));
}

static void expect_refusal(cl_int error, cl_image_format format, cl_image_desc description) {
  assert_refused(error, clCreateImage, test_context(), 0, &format, &description, NULL);
}

TEST(creation_is_checked) {
  expect_refusal(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, (cl_image_format){CL_BGRA, CL_FLOAT},
                 flat(1, 1));
  expect_refusal(CL_IMAGE_FORMAT_NOT_SUPPORTED, (cl_image_format){CL_RGB, CL_UNORM_SHORT_565},
                 flat(1, 1));
  expect_refusal(CL_INVALID_IMAGE_DESCRIPTOR, BYTES, flat(0, 1));
  expect_refusal(CL_INVALID_IMAGE_SIZE, BYTES, flat(1, 16385));
  assert_refused(CL_INVALID_VALUE, clCreateSampler, test_context(), CL_TRUE, 7, CL_FILTER_LINEAR);
}

TEST(every_listed_format_can_be_created) {
  cl_image_format formats[256];
  cl_uint count = 0;
  assert_success(clGetSupportedImageFormats(test_context(), CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D,
                                            TEST_COUNT(formats), formats, &count));
  assert_in_range(count, 26, TEST_COUNT(formats));
  for (cl_uint index = 0; index < count; index++)
    assert_success(clReleaseMemObject(new_image(formats[index], flat(2, 2), NULL)));
}

TEST(a_copied_host_image_loses_its_padding) {
  cl_image_desc description = flat(2, 3);
  description.image_row_pitch = 3;
  cl_mem image = new_image(BYTES, description, "ab.cd.ef");
  char got[7] = {0};
  read_image(image, 2, 3, got);
  assert_string_equal(got, "abcdef");
  const size_t region[] = {2, 4, 1};
  assert_status(
      clEnqueueReadImage(test_queue(), image, CL_TRUE, ORIGIN, region, 0, 0, got, NO_EVENTS),
      CL_INVALID_VALUE);
  assert_success(clReleaseMemObject(image));
}

TEST(the_layers_of_a_1d_array_copy_to_rows) {
  cl_image_desc layers = {
      .image_type = CL_MEM_OBJECT_IMAGE1D_ARRAY, .image_width = 3, .image_array_size = 3};
  cl_mem from = new_image(BYTES, layers, "abcdefghi");
  cl_mem to = new_image(BYTES, flat(2, 2), NULL);
  const size_t corner[] = {1, 1, 0};
  const size_t region[] = {2, 2, 1};
  assert_success(clEnqueueCopyImage(test_queue(), from, to, corner, ORIGIN, region, NO_EVENTS));
  char got[5] = {0};
  read_image(to, 2, 2, got);
  assert_string_equal(got, "efhi");
  assert_answer(size_t, 3, clGetImageInfo, from, CL_IMAGE_ARRAY_SIZE);
  assert_answer(size_t, 0, clGetImageInfo, from, CL_IMAGE_HEIGHT);
  assert_success(clReleaseMemObject(from));
  assert_success(clReleaseMemObject(to));
}

static void expect_fill(cl_image_format format, const void *colour, cl_uint expected) {
  cl_mem image = new_image(format, flat(1, 1), NULL);
  const size_t region[] = {1, 1, 1};
  assert_success(clEnqueueFillImage(test_queue(), image, colour, ORIGIN, region, NO_EVENTS));
  cl_uint pixel = 0;
  read_image(image, 1, 1, &pixel);
  assert_int_equal(pixel, expected);
  assert_success(clReleaseMemObject(image));
}

TEST(a_fill_converts_its_colour) {
  const float reals[] = {0.5F, 2.0F, -1.0F, 0.25F};
  const cl_int integers[] = {-300, 300, 5, -5};
  expect_fill((cl_image_format){CL_BGRA, CL_UNORM_INT8}, reals, 0x4080ff00);
  expect_fill((cl_image_format){CL_sRGBA, CL_UNORM_INT8}, reals, 0x4000ffbc);
  expect_fill((cl_image_format){CL_RG, CL_HALF_FLOAT}, reals, 0x40003800);
  expect_fill((cl_image_format){CL_A, CL_FLOAT}, reals, 0x3e800000);
  expect_fill((cl_image_format){CL_RGBA, CL_SIGNED_INT8}, integers, 0xfb057f80);
}

TEST(an_image_made_from_a_buffer_shares_its_bytes) {
  cl_mem buffer = test_buffer(8, "ab..cd..");
  cl_image_desc description = flat(2, 3);
  description.image_row_pitch = 4;
  description.buffer = buffer;
  expect_refusal(CL_INVALID_IMAGE_DESCRIPTOR, BYTES, description);
  description.image_height = 2;
  cl_mem image = new_image(BYTES, description, NULL);
  assert_success(clEnqueueWriteBuffer(test_queue(), buffer, CL_FALSE, 4, 1, "x", NO_EVENTS));
  const size_t corner[] = {0, 1, 0};
  const size_t region[] = {2, 1, 1};
  size_t pitch = 0;
  char *row = CREATE(clEnqueueMapImage, test_queue(), image, CL_TRUE, CL_MAP_READ, corner, region,
                     &pitch, NULL, NO_EVENTS);
  assert_memory_equal(row, "xd", 2);
  assert_int_equal(pitch, 4);
  assert_success(clReleaseMemObject(image));
  assert_success(clReleaseMemObject(buffer));
}

/* Code is specialised for both, so each change must lead to other code. */
TEST(a_kernel_follows_changes_of_format_and_sampler) {
  cl_kernel kernel =
      test_kernel("kernel void test(global int *out, read_only image2d_t in, sampler_t how) {\n"
                  "  *out = read_imageui(in, how, (int2)(2, 0)).x;\n"
                  "}\n",
                  "");
  cl_mem out = test_buffer(sizeof(cl_int), NULL);
  cl_mem images[] = {new_image(BYTES, flat(2, 1), "\1\2"),
                     new_image((cl_image_format){CL_R, CL_UNSIGNED_INT16}, flat(2, 1), "\1\2\3\4")};
  const cl_int edges[] = {2, 0x403};
  for (int round = 0; round < 8; round++) {
    bool to_edge = round & 2;
    cl_sampler sampler =
        CREATE(clCreateSampler, test_context(), CL_FALSE,
               to_edge ? CL_ADDRESS_CLAMP_TO_EDGE : CL_ADDRESS_CLAMP, CL_FILTER_NEAREST);
    TEST_ARGUMENTS(kernel, TEST_BUFFER(out), TEST_BUFFER(images[round & 1]),
                   TEST_VALUE(cl_sampler, sampler));
    test_launch(kernel, 1, 1);
    assert_int_equal(first_int(out), to_edge ? edges[round & 1] : 0);
    assert_success(clReleaseSampler(sampler));
  }
  assert_status(clSetKernelArg(kernel, 2, sizeof(cl_sampler), NULL), CL_INVALID_SAMPLER);
  assert_status(clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&out), CL_INVALID_MEM_OBJECT);
  assert_success(clReleaseMemObject(images[0]));
  assert_success(clReleaseMemObject(images[1]));
  assert_success(clReleaseMemObject(out));
  assert_success(clReleaseKernel(kernel));
}

TEST(a_kernel_writes_srgb_codes) {
  enum {
    PIXELS = 1001
  };
  cl_kernel kernel =
      test_kernel("kernel void test(write_only image2d_t image) {\n"
                  "  int x = get_global_id(0);\n"
                  "  float4 colour = (float4)(x * 0.001f, 2, x % 2 ? NAN : -1, 0.25f);\n"
                  "  write_imagef(image, (int2)(x, 0), colour);\n"
                  "}\n",
                  "");
  for (int is_bgra = 0; is_bgra < 2; is_bgra++) {
    cl_image_format format = {is_bgra ? CL_sBGRA : CL_sRGBA, CL_UNORM_INT8};
    cl_mem image = new_image(format, flat(PIXELS, 1), NULL);
    TEST_ARGUMENTS(kernel, TEST_BUFFER(image));
    test_launch(kernel, PIXELS, 0);
    cl_uchar pixels[PIXELS][4];
    read_image(image, PIXELS, 1, pixels);
    size_t red = is_bgra ? 2 : 0;
    assert_int_equal(pixels[500][red], 0xbc);
    for (int x = 0; x < PIXELS; x++) {
      double linear = x * 0.001;
      double code =
          255 * (linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055);
      assert_true(fabs(pixels[x][red] - code) < 0.52);
      assert_true(pixels[x][1] == 0xff && pixels[x][2 - red] == 0 && pixels[x][3] == 0x40);
    }
    assert_success(clReleaseMemObject(image));
  }
  assert_success(clReleaseKernel(kernel));
}

TEST(a_missing_image_and_a_foreign_buffer_have_their_errors) {
  cl_kernel kernel = test_kernel("kernel void test(image2d_t image, global int *out) {}", "");
  assert_status(clSetKernelArg(kernel, 0, sizeof(cl_mem), NULL), CL_INVALID_MEM_OBJECT);
  assert_status(clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&(cl_mem){NULL}),
                CL_INVALID_MEM_OBJECT);
  cl_context other = new_context(test_device());
  cl_mem foreign = CREATE(clCreateBuffer, other, 0, 4, NULL);
  assert_status(clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&foreign), CL_INVALID_CONTEXT);
  assert_success(clReleaseMemObject(foreign));
  assert_success(clReleaseContext(other));
  assert_success(clReleaseKernel(kernel));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(creation_is_checked),
      cmocka_unit_test(every_listed_format_can_be_created),
      cmocka_unit_test(a_copied_host_image_loses_its_padding),
      cmocka_unit_test(the_layers_of_a_1d_array_copy_to_rows),
      cmocka_unit_test(a_fill_converts_its_colour),
      cmocka_unit_test(an_image_made_from_a_buffer_shares_its_bytes),
      cmocka_unit_test(a_kernel_follows_changes_of_format_and_sampler),
      cmocka_unit_test(a_kernel_writes_srgb_codes),
      cmocka_unit_test(a_missing_image_and_a_foreign_buffer_have_their_errors),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
