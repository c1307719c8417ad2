#ifndef WEIR_SPIRV_INFO_H
#define WEIR_SPIRV_INFO_H

#include "info.h"

/* NULL unless the query is about SPIR-V. */
const struct weir_answer *weir_spirv_answer(cl_device_info name);

#endif
