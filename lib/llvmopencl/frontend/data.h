/* Program-scope variables, which live in one block that the caller of a kernel supplies. */
#ifndef WEIR_DATA_H
#define WEIR_DATA_H

#include "llvmopencl/frontend/build.h"

/* Gives each variable its offset, notes that offset in the module, and describes the block. False
 * after it has logged an error. */
bool weir_lay_out_data(struct weir_build *build, struct weir_program_data *data);

/* Replaces each variable that has an offset by its address in the launch's program_data. */
void weir_lower_data(LLVMModuleRef module);

#endif
