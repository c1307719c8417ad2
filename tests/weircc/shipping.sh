#!/bin/bash
# Ahead-of-time builds as they are shipped: for several CPUs, on a pool's threads, and from CMake.
# shellcheck disable=SC2046,SC2086

# shellcheck source=../install/installed.bash
source "${srcdir:?}/tests/install/installed.bash"

PROGRAMS=$srcdir/tests/weircc/programs
STRICT='-I. -O1 -pthread -Wall -Wextra -Wpedantic -Werror'
export PKG_CONFIG_PATH=$builddir

needs_x86() {
  [[ $(uname -m) == x86_64 ]] || skip 'needs x86-64'
}

# picks VERSION QEMU CPU: the CPU runs ./waves rightly, and no other version of its kernel.
picks() {
  exits 0 "$2" -cpu "$3" -d in_asm -D trace ./waves
  same "$(sed -n '/dispatch/d; s/^IN: waves\.//p' trace | sort -u)" "$1"
}

test_an_object_picks_its_code_on_x86() {
  needs_x86
  "$WEIRCC" "$PROGRAMS/waves.cl" --header waves.h --cpu=x86-64-v4,x86-64,znver3,x86-64-v3,x86-64-v2
  $CC $STRICT "$PROGRAMS/waves.c" waves.o -o waves $(pkg-config --libs weir)
  ./waves
  "$LLVM_BINDIR/llvm-objdump" --disassemble-symbols=waves.x86-64-v4 waves.o >assembly
  has assembly %zmm
  needs qemu-x86_64
  picks x86-64 qemu-x86_64 core2duo
  picks x86-64-v2 qemu-x86_64 Nehalem
  picks x86-64-v3 qemu-x86_64 Haswell
  picks x86-64-v2 qemu-x86_64 Haswell,-bmi2
  picks x86-64-v2 qemu-x86_64 Haswell,-xsave
}

test_the_native_version_has_the_features_that_linux_reports() {
  local flag=avx2 feature=avx2 oldest=x86-64
  [[ $(uname -m) == x86_64 ]] || flag=asimdhp feature=fullfp16 oldest=generic
  grep -qw $flag /proc/cpuinfo || skip "needs $flag"
  echo 'kernel void k(global int *a) { *a = 1; }' >k.cl
  "$WEIRCC" k.cl --cpu=$oldest,native -o k.ll
  has k.ll "target-features.*[+]$feature"
}

test_an_object_picks_its_code_on_aarch64() {
  needs aarch64-linux-gnu-gcc qemu-aarch64
  [[ -e /usr/lib/aarch64-linux-gnu/libsleef.so ]] || skip 'needs libsleef-dev:arm64'
  "$WEIRCC" "$PROGRAMS/waves.cl" --header waves.h --target=aarch64 \
    --cpu=neoverse-v1,neoverse-n1,generic
  aarch64-linux-gnu-gcc $STRICT "$PROGRAMS/waves.c" waves.o -o waves -lsleef -lm
  picks generic qemu-aarch64 cortex-a53
  picks neoverse-n1 qemu-aarch64 neoverse-n1
}

test_a_shared_object_for_several_cpus() {
  needs_x86
  "$WEIRCC" "$PROGRAMS/waves.cl" -o libwaves.so --header waves.h --cpu=x86-64,native --explain >said
  same "$(grep -c '^kernel waves' said)" 2
  $CC $STRICT "$PROGRAMS/waves.c" ./libwaves.so -o waves $(pkg-config --libs weir)
  ./waves
}

test_a_wrong_list_is_refused() {
  exits 2 "$WEIRCC" "$PROGRAMS/waves.cl" --cpu=native,
  has err 'empty name'
  exits 2 "$WEIRCC" "$PROGRAMS/waves.cl" --cpu=native,z80
  has err "unknown CPU 'z80'"
  exits 2 "$WEIRCC" "$PROGRAMS/waves.cl" --cpu=native,native --stop-after=regions
  has err 'for one CPU'
  same "$(ls)" $'err\nout'
}

test_a_pool_runs_each_group_once() {
  local cpus=generic,native
  [[ $(uname -m) != x86_64 ]] || cpus=x86-64,native
  "$WEIRCC" "$PROGRAMS/pool.cl" -cl-std=CL3.0 --header pool.h --cpu=$cpus
  $CC -std=c99 $STRICT "$PROGRAMS/pool.c" pool.o $(pkg-config --libs weir)
  ./a.out
  $CXX -std=c++11 $STRICT -fsyntax-only -x c++ "$PROGRAMS/pool.c"
}

# With an install that has been moved.
configure_with_cmake() {
  needs cmake
  quiet_make -C "$builddir" install DESTDIR="$scratch/root"
  mv "$scratch/root" 'a root'
  exits 0 cmake -S "$1" -B made -DWeir_DIR="$(find "$PWD/a root" -name Weir)" \
    -DCMAKE_LIBRARY_PATH="$(pkg-config --variable=libdir sleef)"
}

test_the_cmake_example_runs_on_an_old_cpu() {
  configure_with_cmake "$srcdir/examples/cmake"
  quiet_make -C made
  exits 0 made/blur
  has out 'threads: right'
  needs_x86
  needs qemu-x86_64
  exits 0 qemu-x86_64 -cpu Nehalem made/blur
  has out 'threads: right'
}

test_cmake_makes_a_library_and_follows_includes() {
  mkdir 'my project'
  cd 'my project'
  cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.20)
project(answer C)
find_package(Weir REQUIRED)
weir_add_kernels(kernels SOURCES answer.cl CPUS native OPTIONS -DFACTOR=6 -Iinclude)
add_executable(answer main.c)
target_link_libraries(answer kernels)
END
  mkdir include
  echo '#define BASE 7' >include/base.h
  printf '#include <base.h>\nkernel void k(global int *a) { *a = BASE * FACTOR; }\n' >answer.cl
  cat >main.c <<'END'
#include "answer.h"
int main(void) {
  int32_t a = 0;
  return k_run(&(struct weir_range){1, {1}}, &a) ? 1 : a;
}
END
  configure_with_cmake .
  quiet_make -C made
  exits 42 made/answer
  echo '#define BASE 8' >include/base.h
  quiet_make -C made
  exits 48 made/answer
}

run_tests
