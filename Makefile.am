# One Makefile builds everything. Each folder's local.mk adds to the lists below.

ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -DCL_TARGET_OPENCL_VERSION=300 -I$(srcdir)/include -I$(srcdir)/lib
WARNINGS = -Wall -Wextra $(WERROR)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden $(WARNINGS)
AM_CXXFLAGS = $(LLVM_CXXFLAGS) -pthread -fvisibility=hidden $(WARNINGS)

bin_PROGRAMS =
bin_SCRIPTS =
check_PROGRAMS =
check_LIBRARIES =
check_LTLIBRARIES =
check_DATA =
dist_bin_SCRIPTS =
dist_man_MANS =
lib_LTLIBRARIES =
noinst_DATA =
noinst_HEADERS =
noinst_LIBRARIES =
noinst_LTLIBRARIES =
noinst_PROGRAMS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = README.md docs include .clang-format
EXTRA_PROGRAMS =
TESTS =

include lib/format/local.mk
include lib/CL/local.mk
include lib/CL/command_buffer/local.mk
include lib/CL/compiler/local.mk
include lib/CL/findings/local.mk
include lib/CL/profile/local.mk
include lib/CL/audit/local.mk
include lib/CL/check/local.mk
include lib/llvmopencl/local.mk
include lib/llvmopencl/core.mk
include lib/llvmopencl/check/local.mk
include lib/llvmopencl/library/local.mk
include lib/kernel/local.mk
include tools/local.mk
include tools/barriers/local.mk
include tools/check/local.mk
include tools/profile/local.mk
include examples/local.mk
include packaging/local.mk
include tests/local.mk
