#!/bin/bash
# The library as a whole: nothing missing, nothing that stops vectors, and math bound on each CPU.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

# The mangled name of each function that Clang's header declares for the device's features.
# Usage: declared VERSION
declared() {
  local feature extensions=-all macros=()
  while read -r feature; do
    extensions+=,+$feature
    macros+=("-D$feature=1")
  done < <(grep -oP 'X\(\K(cl_|__opencl_c)\w+' "$srcdir/include/weir/features.h")
  "$LLVM_BINDIR/clang" -target spir64 -x cl -cl-std="$1" -U__SPIR__ "${macros[@]}" -w \
    -cl-no-stdinc -include opencl-c.h -Xclang -cl-ext="$extensions" -Xclang -ast-dump=json \
    -fsyntax-only /dev/null | grep -oP '"mangledName": "\K_Z\w+'
}

# Writes a kernel that calls each symbol of the standard input.
call_all() {
  awk '{ printf "void f%d(void) __asm__(\"%s\");\n", NR, $0 }
       END { print "kernel void all_of_them(void) {"
             for (i = 1; i <= NR; i++) printf "f%d();\n", i
             print "}" }'
}

# Only the header, and not the specification, mixes signs in the bitwise and min atomics on
# pointer-sized integers, writes blocks to read-only images, and has blocks of 16 longs.
test_every_overload_is_defined() {
  declared CL3.0 |
    grep -vE 'atomic_fetch_(and|or|xor|min).*Atomic(ml|lm)|block_write.*_roDv|_ul16' >symbols
  (($(wc -l <symbols) > 10000))
  call_all <symbols >all.cl
  exits 0 "$WEIRCC" all.cl --stop-after=frontend --emit=llvm -o /dev/null
}

test_an_overload_that_opencl_lacks_is_not_defined() {
  local symbol
  for symbol in _Z3sinDv4_i _Z4fmaxDv2_fDv4_f _Z12convert_int2Dv4_f; do
    echo "$symbol" | call_all >wrong.cl
    exits 1 "$WEIRCC" wrong.cl --stop-after=frontend --emit=llvm -o /dev/null
  done
}

test_a_programs_own_overload_leaves_the_library_alone() {
  cat >own.cl <<'SOURCE'
__attribute__((overloadable)) float cos(float x) { return 12345; }
kernel void test(global float *p) { sincos(p[0], p + 1); p[2] = cos(p[2]); }
SOURCE
  exits 0 "$WEIRCC" own.cl --emit=llvm -o own.ll
  has own.ll 'Sleef_.inz_cos' '1.234500e\+04'
}

# Usage: binds TARGET CPU PATTERN...
binds() {
  echo 'kernel void test(global float *p) { p += get_global_id(0); *p = sinh(sin(*p)); }' >math.cl
  exits 0 "$WEIRCC" math.cl --target="$1" --cpu="$2" --local-size=64 --require-simd -S -o math.s
  has math.s "${@:3}"
}

test_math_uses_each_targets_widest_functions() {
  local sinh=_ZGVdN8v_sinhf
  grep -q 'WEIR_HAS_LIBMVEC 1' "$builddir/config.h" || sinh=Sleef_finz_sinhf
  binds x86_64-linux-gnu x86-64 Sleef_cinz_sinf4_u35sse2 Sleef_cinz_sinhf4_u10sse2
  binds x86_64-linux-gnu x86-64-v3 Sleef_finz_sinf8_u35avx2 $sinh
  binds x86_64-linux-gnu x86-64-v4 Sleef_finz_sinf16_u35avx512f $sinh
  binds aarch64-linux-gnu generic Sleef_finz_sinf4_u35advsimd Sleef_finz_sinhf4_u10advsimd
}

# Usage: compiles_calls FUNCTION COUNT OPTION...
compiles_calls() {
  { echo 'kernel void test(global float *p) { p += get_global_id(0);'
    for ((i = 0; i < $2; i++)); do echo "*p = $1(*p);"; done
    echo '}'; } >calls.cl
  exits 0 "$WEIRCC" calls.cl --target=x86_64-linux-gnu --local-size=64 "${@:3}" -o calls.ll
}

test_routines_are_inlined_within_a_budget() {
  compiles_calls exp 2 --cpu=x86-64-v4
  has calls.ll 'llvm.fma.v16f32'
  lacks calls.ll '__weir_routine|Sleef'
  compiles_calls exp 300 --cpu=x86-64-v3
  has calls.ll 'call .*__weir_routine_exp_full_float.v8'
}

test_the_estimate_of_rsqrt_suits_the_target() {
  compiles_calls native_rsqrt 1 --cpu=x86-64-v4
  has calls.ll 'rsqrt14.ps.512'
  compiles_calls native_rsqrt 1 --cpu=x86-64-v4 --method=loops
  has calls.ll 'rsqrt14.ps.128'
}

test_avx512_has_steps_of_its_own_for_exp_and_rsqrt() {
  compiles_calls exp 1 --cpu=x86-64-v4
  has calls.ll 'scalef.ps.512'
  compiles_calls rsqrt 1 --cpu=x86-64-v4
  has calls.ll 'rsqrt14.ps.512'
  lacks calls.ll 'fdiv'
  compiles_calls rsqrt 1 --cpu=x86-64-v3
  has calls.ll 'fdiv <8 x float>'
}

test_relaxed_math_takes_the_quicker_forms() {
  compiles_calls sin 1 -O0 -cl-fast-relaxed-math
  has calls.ll 'sin_native'
  compiles_calls sin 1 -O0 -cl-finite-math-only
  lacks calls.ll 'sin_native'
}

# Usage: fused_operations EXPRESSION
fused_operations() {
  echo "kernel void test(global float *p) { *p = $1; }" >one.cl
  "$WEIRCC" one.cl --target=x86_64-linux-gnu --cpu=x86-64-v3 --method=loops --emit=llvm -o - |
    grep -c 'call .*llvm.fma'
}

test_a_sine_and_a_cosine_share_their_work() {
  (($(fused_operations 'sin(*p) / cos(*p)') == $(fused_operations 'sin(*p)')))
}

run_tests
