#!/bin/bash
# Kernels compiled ahead of time and run from plain programs, on this CPU and on others.
# shellcheck disable=SC2046,SC2086

# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

PROGRAMS=$srcdir/tests/weircc/programs
STRICT='-I. -O2 -Wall -Wextra -Wpedantic -Werror'
export PKG_CONFIG_PATH=$builddir

# build_waves COMPILER WEIRCC-OPTION...
build_waves() {
  local compiler=$1
  shift
  "$WEIRCC" "$PROGRAMS/waves.cl" -o waves.o --header waves.h "$@"
  $compiler $STRICT "$PROGRAMS/waves.c" waves.o -o waves $(pkg-config --libs weir)
  "$LLVM_BINDIR/llvm-objdump" -d waves.o >assembly
}

runs_waves() {
  exits 0 "$@"
  same "$(cat out)" 'item 70: 0.500000,22.000000'
}

test_the_example_builds_with_its_makefile() {
  cp "$srcdir"/examples/ahead-of-time/{Makefile,main.c,reduce.cl} .
  env -u MAKEFLAGS make -s
  exits 0 ./reduce
  has out 'whole range: right' 'two threads: right'
  ldd reduce >libraries
  lacks libraries 'lib(OpenCL|LLVM|weir|stdc)'
}

test_every_kind_of_argument_from_c_and_cxx() {
  local method
  for method in simd replicate loops; do
    "$WEIRCC" "$PROGRAMS/arguments.cl" -cl-std=CL3.0 --method $method --header arguments.h
    $CC -std=c99 $STRICT "$PROGRAMS/arguments.c" arguments.o $(pkg-config --libs weir)
    ./a.out
  done
  $CXX -std=c++11 $STRICT -x c++ "$PROGRAMS/arguments.c" -x none arguments.o $(pkg-config --libs weir)
  ./a.out
}

test_two_headers_and_odd_names_in_one_program() {
  mkdir 'odd*'
  echo 'kernel void größe(global struct { int a; } *s, image2d_t i, sampler_t NULL_, int $) {}' \
    >'odd*/k.cl'
  "$WEIRCC" -w 'odd*/k.cl' --header odd.h
  "$WEIRCC" "$PROGRAMS/waves.cl" --header waves.h
  printf '#include "%s"\n' odd.h waves.h odd.h >both.c
  $CC -Wall -Wextra -Werror -fsyntax-only both.c
  has waves.h 'needs scratch memory: [0-9]+ bytes'
}

test_a_shared_object_brings_its_libraries() {
  "$WEIRCC" "$PROGRAMS/waves.cl" -o libwaves.so --header waves.h
  $CC $STRICT "$PROGRAMS/waves.c" ./libwaves.so -o waves -lm
  runs_waves ./waves
  "$WEIRCC" "$srcdir/examples/carried_sum.cl" -o plain.so
  lacks plain.so 'libsleef'
}

# on_x86 CPU FLAG REGISTER WIDER-REGISTER
on_x86() {
  [[ $(uname -m) == x86_64 ]] || skip 'needs x86-64'
  build_waves "$CC" --cpu "$1"
  has assembly "mulps.*%$3"
  lacks assembly "%$4"
  grep -qw "$2" /proc/cpuinfo || skip "compiled, but this CPU lacks $2"
  runs_waves ./waves
}

test_sse2() {
  on_x86 x86-64 sse2 xmm '[yz]mm'
}

test_avx2() {
  on_x86 haswell avx2 ymm zmm
}

test_avx512() {
  on_x86 skylake-avx512 avx512vl zmm 'z[0-9]'
}

test_aarch64_with_neon() {
  needs aarch64-linux-gnu-gcc qemu-aarch64
  [[ -e /usr/lib/aarch64-linux-gnu/libsleef.so ]] || skip 'needs libsleef-dev:arm64'
  build_waves aarch64-linux-gnu-gcc --target aarch64-linux-gnu
  has assembly 'fmul.*v[0-9]+\.4s'
  runs_waves qemu-aarch64 ./waves
}

run_tests
