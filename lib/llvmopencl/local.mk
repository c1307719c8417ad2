# The compiler, as a library that weircc links. core.mk and library/local.mk add their sources.

noinst_LIBRARIES += libcompiler.a
libcompiler_a_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
libcompiler_a_SOURCES = lib/llvmopencl/target.h
