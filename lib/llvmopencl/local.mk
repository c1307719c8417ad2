# The compiler, as a library that weircc links. core.mk and library/local.mk add their sources.

noinst_LIBRARIES += libcompiler.a
libcompiler_a_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
libcompiler_a_CCASFLAGS = -I$(srcdir) -I$(CLANG_INCLUDEDIR)
libcompiler_a_SOURCES = \
  lib/llvmopencl/backend/targets.c \
  lib/llvmopencl/aot/aot.h \
  lib/llvmopencl/aot/cpu_features.h \
  lib/llvmopencl/aot/data.c \
  lib/llvmopencl/aot/dispatch.c \
  lib/llvmopencl/aot/header.c \
  lib/llvmopencl/aot/print.c \
  lib/llvmopencl/aot/support.S \
  lib/llvmopencl/backend/generate.c lib/llvmopencl/backend/generate.h \
  lib/llvmopencl/backend/tune.c lib/llvmopencl/backend/tune.h \
  lib/llvmopencl/backend/link.c lib/llvmopencl/backend/link.h \
  lib/llvmopencl/backend/targets.h \
  lib/llvmopencl/base/names.c lib/llvmopencl/base/names.h \
  lib/llvmopencl/bridge/absent.cpp \
  lib/llvmopencl/bridge/clang.cpp lib/llvmopencl/bridge/clang.h \
  lib/llvmopencl/bridge/lld.cpp lib/llvmopencl/bridge/lld.h \
  lib/llvmopencl/bridge/machine.cpp lib/llvmopencl/bridge/machine.h \
  lib/llvmopencl/bridge/mask_moves.cpp lib/llvmopencl/bridge/mask_moves.h \
  lib/llvmopencl/bridge/module.cpp lib/llvmopencl/bridge/module.h \
  lib/llvmopencl/bridge/spir.cpp lib/llvmopencl/bridge/spir.h \
  lib/llvmopencl/frontend/assembly.c \
  lib/llvmopencl/frontend/base-header.S \
  lib/llvmopencl/frontend/build.c lib/llvmopencl/frontend/build.h \
  lib/llvmopencl/frontend/constructors.c \
  lib/llvmopencl/frontend/data.c lib/llvmopencl/frontend/data.h \
  lib/llvmopencl/frontend/gotos.c \
  lib/llvmopencl/frontend/intermediate.c \
  lib/llvmopencl/frontend/kernels.c lib/llvmopencl/frontend/kernels.h \
  lib/llvmopencl/frontend/lower.c lib/llvmopencl/frontend/lower.h \
  lib/llvmopencl/frontend/operations.c \
  lib/llvmopencl/frontend/options.c lib/llvmopencl/frontend/options.h \
  lib/llvmopencl/frontend/factors.c lib/llvmopencl/frontend/factors.h \
  lib/llvmopencl/frontend/reach.c lib/llvmopencl/frontend/reach.h \
  lib/llvmopencl/frontend/recursion.c \
  lib/llvmopencl/frontend/references.c \
  lib/llvmopencl/frontend/source.c lib/llvmopencl/frontend/source.h \
  lib/llvmopencl/server/answer.c lib/llvmopencl/server/answer.h \
  lib/llvmopencl/server/guard.c lib/llvmopencl/base/checked.h \
  lib/llvmopencl/server/serve.c lib/llvmopencl/server/serve.h

include lib/llvmopencl/spirv/local.mk

EXTRA_DIST += lib/llvmopencl/frontend/prelude.cl
lib/llvmopencl/frontend/libcompiler_a-base-header.$(OBJEXT): lib/llvmopencl/frontend/prelude.cl

probe_bitcode = lib/llvmopencl/aot/probe-x86_64.bc lib/llvmopencl/aot/probe-aarch64.bc
lib/llvmopencl/aot/libcompiler_a-support.$(OBJEXT): lib/llvmopencl/aot/formatter.bc \
  $(probe_bitcode) include/weir/launch.h include/weir/range.h include/weir/threads.h

EXTRA_DIST += lib/llvmopencl/aot/probe.c
CLEANFILES += $(probe_bitcode)
$(probe_bitcode): lib/llvmopencl/aot/probe-%.bc: lib/llvmopencl/aot/probe.c \
    lib/llvmopencl/aot/cpu_features.h
	$(AM_V_at)$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) --target=$*-unknown-linux-gnu -ffreestanding -nostdlibinc $(AM_CPPFLAGS) \
	  -std=c11 $(WARNINGS) -Os -fPIC -fno-stack-protector -emit-llvm -c $< -o $@

CLEANFILES += lib/llvmopencl/aot/formatter.bc
lib/llvmopencl/aot/formatter.bc: lib/format/printf.c lib/format/printf.h include/weir/host.h
	$(AM_V_at)$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) $(AM_CPPFLAGS) -std=c11 -Os -fPIC -fno-stack-protector -emit-llvm -c $< -o $@
