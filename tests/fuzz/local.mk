# libFuzzer on Weir's own parsers. `make check-fuzz` is a short run with a fixed seed, and
# `make fuzz` gives each parser ten minutes.

fuzzers = container entry format message options spirv
FUZZ_FLAGS = -seed=1 -runs=100000

tests/fuzz/container-fuzzer: lib/format/codec.c lib/format/container.c
tests/fuzz/entry-fuzzer: lib/format/codec.c lib/format/wire.c lib/CL/cache/entry.c
tests/fuzz/format-fuzzer: lib/format/printf.c
tests/fuzz/message-fuzzer: lib/format/codec.c lib/format/wire.c
tests/fuzz/options-fuzzer: lib/llvmopencl/frontend/options.c lib/llvmopencl/base/checked.c
# The rest of the compiler is linked as it is. Its corpus is made from the barrier cases.
tests/fuzz/spirv-fuzzer: lib/format/spirv.c $(spirv_sources) libcompiler.a
tests/fuzz/spirv-fuzzer: FUZZ_LIBS = $(LLVM_CPPFLAGS) $(LLVM_LDFLAGS:-Wc,%=%) $(LLVM_LIBS) -lstdc++
fuzz-spirv: FUZZ_SEEDS = $(srcdir)/tests/fuzz/spirv-seeds.sh '$(CLANG)'
FUZZ_SEEDS = cp $(srcdir)/tests/compiler/stored/*.bin
tests/fuzz/%-fuzzer: tests/fuzz/%.c lib/format/owner.c
	$(AM_V_at)$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(CLANG) $(AM_CPPFLAGS) -I$(srcdir)/lib/CL -g -O1 \
	  -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $^ -o $@ $(XXHASH_LIBS) $(FUZZ_LIBS)

fuzz_runs = $(fuzzers:%=fuzz-%)
.PHONY: check-fuzz fuzz $(fuzz_runs)
check-fuzz fuzz: $(fuzz_runs)
check-fuzz: spirv_runs = -runs=20000
fuzz-spirv: FUZZ_FLAGS += $(spirv_runs)
fuzz: FUZZ_FLAGS = -max_total_time=600
$(fuzz_runs): fuzz-%: tests/fuzz/%-fuzzer
	$(AM_V_GEN)corpus=$$(mktemp -d) && trap 'rm -r "$$corpus"' EXIT && \
	  $(FUZZ_SEEDS) "$$corpus" && \
	  $< -verbosity=0 -print_funcs=0 -print_final_stats=1 -timeout=10 $(FUZZ_FLAGS) "$$corpus"

EXTRA_DIST += tests/fuzz/fuzz.h tests/fuzz/spirv-seeds.sh $(fuzzers:%=tests/fuzz/%.c)
CLEANFILES += $(fuzzers:%=tests/fuzz/%-fuzzer)
