#!/bin/bash
# Line tables for profilers: that they lead to the source, and change no code.
# shellcheck source=../compiler/client.bash
source "${srcdir:?}/tests/compiler/client.bash"

text_of() {
  "$WEIRCC" "$@" -cl-std=CL3.0 --compact --local-size=64 -o code.o >remarks
  "$LLVM_BINDIR/llvm-objcopy" -O binary -j .text code.o - | cksum
}

test_lines_and_remarks_change_no_code() {
  local name source
  for name in binary_search merge_sort sparse_rows sweep_scan; do
    source=$srcdir/tests/bench/kernels/$name.cl
    same "$(text_of "$source" --lines --explain)" "$(text_of "$source")"
  done
}

test_a_function_that_stays_a_call_has_lines() {
  kernel_of 'rare(me)' <<<'__attribute__((cold)) int rare(int x) {
  return x * x * 12345; }'
  exits 0 "$WEIRCC" k.cl --lines --verify --lanes=8 -S -o -
  sed -n '/^rare.*:/,/Lfunc_end/p' out >body
  has body '\.loc\s+[0-9]+ 2 '
}

test_a_loop_keeps_its_hints_and_loses_its_location() {
  printf '%s\n' 'kernel void k(global int *a) { for (int i = 0; a[i]; i++) a[i] = 1;' \
    '#pragma nounroll' 'for (int i = 0; a[i]; i++) a[i] = 2; }' >k.cl
  exits 0 "$WEIRCC" k.cl --lines --stop-after=link --emit=llvm -o -
  same "$(grep -c 'br .*!llvm.loop' out)" 1
  has out 'llvm.loop.unroll.disable' DILocation
}

# Leaves in the file code the disassembly of what the client maps from the cache.
disassemble() {
  # shellcheck disable=SC2016
  exits 0 "$CLIENT" source=k.cl run=k 'shell=cat /proc/$PPID/maps'
  "$LLVM_BINDIR/llvm-objdump" -dlS "$(grep -om1 "$WEIR_CACHE_DIR/.*" out)" >code 2>&1
}

test_lines_lead_to_the_source_and_to_headers() {
  export WEIR_CACHE_DIR="$PWD/odd cache"
  echo 'int scramble(int x) { return x * x * 12345; }' >header.h
  kernel_of 'scramble(out[me])' <<<'#include "header.h"'
  WEIR_SYMBOLS=1 disassemble
  has code '\.source/program\.cl:2$' '^; kernel void k' 'header\.h:1$' '^; int scramble'
  lacks code __clang
}

test_perf_needs_no_setting() {
  export WEIR_CACHE_DIR=$PWD/cache
  kernel_of me </dev/null
  PERF_BUILDID_DIR=$PWD disassemble
  has code 'program\.cl:1$'
  # shellcheck disable=SC2016
  PERF_BUILDID_DIR=$PWD WEIR_SYMBOLS=0 exits 0 "$CLIENT" check=1 'shell=cat /proc/$PPID/maps'
  lacks out "$PWD/cache"
}

test_perf_shows_the_hot_line() {
  needs perf
  needs_plain_build
  export HOME=$PWD
  perf record -q -e cpu-clock:u true 2>/dev/null || skip 'perf may not sample here'
  kernel_of 'spin(me)' <<'END'
int spin(uint x) {
  for (int i = 0; i < 10000000; i++)
    x = x * x + i;
  return x;
}
END
  exits 0 perf record -q -e cpu-clock:u "$CLIENT" source=k.cl run=k
  exits 0 perf annotate --stdio -s k.groups
  has out 'x = x \* x \+ i;'
}

test_without_a_cache_the_kernel_still_runs() {
  kernel_of me </dev/null
  WEIR_CACHE_DIR=/dev/null WEIR_SYMBOLS=1 gives '0 1 2 3'
}

test_old_source_is_trimmed() {
  export WEIR_CACHE_DIR=$PWD/cache WEIR_CACHE_MB=1
  local shard old=0123456789abcdef0123456789abcdef.source
  for shard in {0..9} {a..f}; do
    mkdir -p "cache/$shard/$old"
    head -c 100000 /dev/zero >"cache/$shard/$old/program.cl"
  done
  touch -d yesterday cache/*/$old
  chmod -R go= cache
  exits 0 "$CLIENT" check=1
  (($(find cache -name $old | wc -l) < 16))
}

run_tests
