/* Samplers. */
#ifndef WEIR_SAMPLER_H
#define WEIR_SAMPLER_H

#include "object.h"

extern struct weir_kind weir_sampler_kind;

/* The sampler as a kernel sees it: a set of enum weir_sampler_bits. */
unsigned weir_sampler_bits(cl_sampler sampler);

cl_context weir_sampler_context(cl_sampler sampler);

#endif
