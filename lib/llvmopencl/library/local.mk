# The linking of built-ins, and the tool that packs them for it.

library_shared_sources = \
  lib/llvmopencl/bridge/retype.cpp lib/llvmopencl/bridge/retype.h \
  %D%/components.c %D%/components.h \
  %D%/mangling.c %D%/mangling.h \
  %D%/opaque_types.c %D%/opaque_types.h

libcompiler_a_SOURCES += $(library_shared_sources) \
  %D%/library.h %D%/link.c %D%/math.c %D%/pack.S %D%/pack.h %D%/printf.c %D%/printf.h \
  %D%/alignment.c %D%/alignment.h %D%/c_library.c %D%/c_library.h %D%/properties.h \
  %D%/declarations.c %D%/declarations.h %D%/swizzles.c %D%/swizzles.h
libcompiler_a_SOURCES += \
  lib/llvmopencl/bridge/loops.cpp lib/llvmopencl/bridge/loops.h \
  %D%/relaxed.c %D%/relaxed.h %D%/routines.c %D%/routines.h %D%/sleef.c %D%/sleef.h
%D%/libcompiler_a-pack.$(OBJEXT): lib/kernel/builtins.pack

noinst_PROGRAMS += make-pack
make_pack_CPPFLAGS = $(libcompiler_a_CPPFLAGS)
make_pack_SOURCES = %D%/make_pack.c $(library_shared_sources)
make_pack_LDFLAGS = $(LLVM_LDFLAGS)
make_pack_LDADD = $(LLVM_LIBS)
