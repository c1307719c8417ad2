/* Samplers. */
#include "memory/sampler.h"

#include "context.h"
#include "info.h"

#include <weir/image.h>

struct sampling {
  cl_sampler_properties normalized;
  cl_sampler_properties addressing;
  cl_sampler_properties filter;
};

struct _cl_sampler {
  struct weir_object object;
  cl_context context;
  struct sampling sampling;
  cl_sampler_properties properties[7];
  size_t property_length;
};

static void destroy_sampler(void *object) {
  cl_sampler sampler = object;
  weir_drop(sampler->context);
}

struct weir_kind weir_sampler_kind =
    WEIR_KIND("a sampler", struct _cl_sampler, CL_INVALID_SAMPLER, destroy_sampler);

unsigned weir_sampler_bits(cl_sampler sampler) {
  /* In the order of the CL_ADDRESS_ constants. */
  static const unsigned addressing[] = {WEIR_SAMPLER_ADDRESS_NONE, WEIR_SAMPLER_CLAMP_TO_EDGE,
                                        WEIR_SAMPLER_CLAMP, WEIR_SAMPLER_REPEAT,
                                        WEIR_SAMPLER_MIRRORED_REPEAT};
  const struct sampling *sampling = &sampler->sampling;
  return (sampling->normalized ? WEIR_SAMPLER_NORMALIZED : 0) |
         addressing[sampling->addressing - CL_ADDRESS_NONE] |
         (sampling->filter == CL_FILTER_LINEAR ? WEIR_SAMPLER_LINEAR : WEIR_SAMPLER_NEAREST);
}

cl_context weir_sampler_context(cl_sampler sampler) {
  return sampler->context;
}

static cl_int read_properties(const cl_sampler_properties *list, struct sampling *sampling,
                              size_t *length) {
  /* In the order of their names. */
  cl_sampler_properties *values[] = {&sampling->normalized, &sampling->addressing,
                                     &sampling->filter};
  size_t at = 0;
  for (; list && list[at]; at += 2) {
    cl_sampler_properties index = list[at] - CL_SAMPLER_NORMALIZED_COORDS;
    WEIR_REQUIRE(index < WEIR_COUNT(values) && values[index], CL_INVALID_VALUE,
                 "property 0x%lx is unknown, or comes twice", list[at]);
    *values[index] = list[at + 1];
    values[index] = NULL;
  }
  *length = list ? at + 1 : 0;
  return CL_SUCCESS;
}

static cl_int create_sampler(cl_context context, struct sampling sampling,
                             const cl_sampler_properties *list, cl_sampler *created) {
  WEIR_CHECK(context, weir_context_kind);
  size_t length = 0;
  WEIR_TRY(read_properties(list, &sampling, &length));
  WEIR_REQUIRE(sampling.normalized <= CL_TRUE, CL_INVALID_VALUE, "normalized_coords is no cl_bool");
  WEIR_REQUIRE(sampling.addressing >= CL_ADDRESS_NONE &&
                   sampling.addressing <= CL_ADDRESS_MIRRORED_REPEAT,
               CL_INVALID_VALUE, "0x%lx is no addressing mode", sampling.addressing);
  WEIR_REQUIRE(sampling.filter == CL_FILTER_NEAREST || sampling.filter == CL_FILTER_LINEAR,
               CL_INVALID_VALUE, "0x%lx is no filter mode", sampling.filter);
  cl_sampler sampler = weir_new_object(&weir_sampler_kind);
  if (!sampler)
    return WEIR_NO_MEMORY();
  sampler->context = weir_hold(context);
  sampler->sampling = sampling;
  sampler->property_length = length;
  if (list)
    memcpy(sampler->properties, list, length * sizeof *list);
  *created = sampler;
  return CL_SUCCESS;
}

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords,
                           cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                           cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_sampler sampler = NULL;
  struct sampling sampling = {normalized_coords, addressing_mode, filter_mode};
  weir_set_error(errcode_ret, create_sampler(context, sampling, NULL, &sampler));
  return sampler;
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties *sampler_properties,
                                         cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_sampler sampler = NULL;
  struct sampling defaults = {CL_TRUE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST};
  weir_set_error(errcode_ret, create_sampler(context, defaults, sampler_properties, &sampler));
  return sampler;
}

WEIR_RETAIN_AND_RELEASE(clRetainSampler, clReleaseSampler, cl_sampler, weir_sampler_kind)

cl_int clGetSamplerInfo(cl_sampler sampler, cl_sampler_info param_name, size_t param_value_size,
                        void *param_value, size_t *param_value_size_ret) {
  WEIR_ENTER();
  WEIR_CHECK(sampler, weir_sampler_kind);
  const struct sampling *sampling = &sampler->sampling;
  const struct weir_answer answers[] = {
      WEIR_VALUE(CL_SAMPLER_REFERENCE_COUNT, cl_uint, weir_reference_count(sampler)),
      WEIR_HANDLE(CL_SAMPLER_CONTEXT, sampler->context),
      WEIR_VALUE(CL_SAMPLER_NORMALIZED_COORDS, cl_bool, (cl_bool)sampling->normalized),
      WEIR_VALUE(CL_SAMPLER_ADDRESSING_MODE, cl_uint, (cl_uint)sampling->addressing),
      WEIR_VALUE(CL_SAMPLER_FILTER_MODE, cl_uint, (cl_uint)sampling->filter),
      WEIR_ARRAY(CL_SAMPLER_PROPERTIES, cl_sampler_properties, sampler->properties,
                 sampler->property_length),
  };
  return WEIR_ANSWER(WEIR_QUERY, answers);
}
