#!/bin/bash
# The code for halves on each kind of CPU, which gives the same bits on all.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

programs=$srcdir/tests/builtins/programs

# Usage: computes_halves TARGET CPU PATTERN...
computes_halves() {
  cat >half.cl <<'SOURCE'
kernel void test(global half *p, global double *d) {
  size_t i = get_global_id(0);
  p[i] = fmax(sqrt(fabs(p[i])) / (half)d[i], floor(fma(p[i], -p[i], (half)(int)i)));
}
SOURCE
  exits 0 "$WEIRCC" half.cl --target="$1" --cpu="$2" --local-size=64 --require-simd -S -o half.s
  has half.s "${@:3}"
  lacks half.s '__(extend|trunc)[hsd]f[hsd]f2' 'sqrts[sh]'
}

test_halves_run_in_vectors_and_in_hardware() {
  computes_halves x86_64-linux-gnu x86-64 sqrtps
  computes_halves x86_64-linux-gnu x86-64-v3 'vcvtph2ps.*ymm' 'vsqrtps.*ymm'
  computes_halves x86_64-linux-gnu sapphirerapids vsqrtph 'vfn?m(add|sub)[0-9]+ph'
  computes_halves aarch64-linux-gnu generic fcvtl 'fsqrt.*\.4s'
  computes_halves aarch64-linux-gnu neoverse-n1 'fsqrt.*\.[48]h'
}

# Usage: builds COMPILER PROGRAM OPTION...
builds() {
  "$WEIRCC" "$programs/halves.cl" --local-size=32 --header halves.h -o halves.o "${@:3}"
  $1 -I. -Wall -Werror -static "$programs/halves.c" halves.o -o "$2" -lm
}

test_x86_gives_the_same_bits_without_f16c() {
  [[ $(uname -m) == x86_64 ]] || skip "needs x86-64"
  builds "$CC" native --verify
  builds "$CC" old --cpu=x86-64
  builds "$CC" scalar --cpu=x86-64 --method=loops -cl-opt-disable
  ./native >expected
  ./old | diff expected -
  ./scalar | diff expected -
}

test_arm_gives_the_same_bits_with_and_without_fp16() {
  needs aarch64-linux-gnu-gcc qemu-aarch64
  builds "$CC" native
  ./native >expected
  local cpu
  for cpu in generic neoverse-n1; do
    builds aarch64-linux-gnu-gcc $cpu --target=aarch64 --cpu=$cpu
    qemu-aarch64 -cpu neoverse-n1 $cpu | diff expected -
  done
}

run_tests
