# The OpenCL C built-ins, compiled to bitcode and packed for weircc to embed.

builtin_sources = \
  %D%/async_copy.cl %D%/atomic.cl %D%/ballot.cl %D%/c11_atomic.cl %D%/common.cl \
  %D%/comparison.cl %D%/convert.cl %D%/geometric.cl %D%/half_data.cl %D%/integer.cl \
  %D%/launch.cl %D%/selection.cl %D%/sub_group.cl %D%/vector_data.cl %D%/work_group.cl \
  %D%/work_item.cl %D%/c_library.cl %D%/constructors.cl %D%/bit_field.cl %D%/block_io.cl \
  %D%/integer_dot.cl %D%/intel_sub_group.cl %D%/non_uniform.cl \
  %D%/image/query.cl %D%/image/read.cl %D%/image/write.cl \
  %D%/math/error.cl %D%/math/exact.cl %D%/math/exponential.cl %D%/math/gamma.cl \
  %D%/math/inverse_trigonometric.cl %D%/math/logarithm.cl %D%/math/native.cl %D%/math/power.cl \
  %D%/math/half.cl %D%/math/remainder.cl %D%/math/trigonometric.cl
builtin_headers = \
  %D%/builtin.h %D%/fold.h %D%/half.h %D%/primitives.h %D%/real.h %D%/sub_group.h \
  %D%/each/any_real.h %D%/each/integer.h %D%/each/large_integer.h \
  %D%/each/real.h %D%/each/scalar.h %D%/each/word.h \
  %D%/image/decode.h %D%/image/image.h %D%/image/srgb.h \
  %D%/math/exponential.h %D%/math/logarithm.h %D%/math/power.h %D%/math/routine.h %D%/math/sleef.h
builtin_contracts = include/weir/host.h include/weir/image.h include/weir/launch.h
builtin_bitcode = $(builtin_sources:.cl=.bc)

# Kernels pass vectors with undefined components, and view memory as any type. The library leaves
# loops and vectors to the compiler.
BUILTIN_FLAGS = -triple spir64 -cl-std=CL3.0 -ffreestanding -O2 -fwrapv -relaxed-aliasing \
  -no-enable-noundef-analysis -fno-convergent-functions -fno-unroll-loops \
  -cl-fp32-correctly-rounded-divide-sqrt \
  -Wall -Wno-unused-function -Wno-bitwise-instead-of-logical $(WERROR) \
  -isystem $(CLANG_INCLUDEDIR) -I$(srcdir)/%D% -I$(srcdir)/include

$(builtin_bitcode): %.bc: %.cl $(builtin_headers) $(builtin_contracts)
	$(AM_V_at)$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) -cc1 $(BUILTIN_FLAGS) -emit-llvm-bc $< -o $@

%D%/builtins.pack: make-pack$(EXEEXT) $(builtin_bitcode)
	$(AM_V_GEN)./make-pack$(EXEEXT) $@.tmp $(builtin_bitcode) && mv $@.tmp $@

EXTRA_DIST += $(builtin_sources) $(builtin_headers)
CLEANFILES += $(builtin_bitcode) %D%/builtins.pack
