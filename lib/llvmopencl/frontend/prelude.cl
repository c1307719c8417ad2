
/* What follows Clang's own header. Programs are not told of extensions that the device lacks. */
#undef __SIZEOF_INT128__
#undef __cl_clang_bitfields
#undef __cl_clang_variadic_functions

/* Its specification gives it no macro. */
#undef cl_ext_cxx_for_opencl

#define CL_VERSION_3_1 310

/* Programs use half without the pragma, as they do double. */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

#if !defined __OPENCL_CPP_VERSION__ && __OPENCL_C_VERSION__ < CL_VERSION_1_2
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable
int printf(__constant const char *format, ...) __attribute__((format(printf, 1, 2)));
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : disable
#endif
