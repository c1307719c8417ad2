# Makes C tables of the names of instructions, from the preprocessed headers of SPIR-V.
1i #include "llvmopencl/spirv/reader.h"
/^typedef enum SpvOp_ /c const struct spirv_name weir_spirv_opcode_names[] = {
/^enum OpenCLstd_Entrypoints /c const struct spirv_name weir_spirv_opencl_names[] = {
s/^ *(SpvOp|OpenCLstd_)([A-Za-z0-9_]+) = ([0-9]+),$/  {\3, "\2"},/p
/^(\} SpvOp;|\};)$/c {0, NULL}};
