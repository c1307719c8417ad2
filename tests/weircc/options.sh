#!/bin/bash
# Each of weircc's options and outputs.

# shellcheck source=../compiler/client.bash
source "${srcdir:?}/tests/compiler/client.bash"

EXAMPLE=$srcdir/examples/carried_sum.cl

write_scale() {
  echo 'kernel void scale(global float *x, float by) { x[get_global_id(0)] *= by; }' >scale.cl
}

# The choices that weircc lists when it refuses this argument.
choices() {
  { "$WEIRCC" "$@" 2>&1 || true; } | sed 's/.*choices are //; s/,//g'
}

test_formats_follow_the_extension() {
  local extension
  for extension in o so s ll bc bin dot; do
    "$WEIRCC" "$EXAMPLE" -o "k.$extension"
  done
  readelf -h k.o k.so >headers
  has headers 'Type: +REL' 'Type: +DYN'
  has k.s '^weir_code_of_carried_sum:'
  "$LLVM_BINDIR/llvm-as" k.ll -o /dev/null
  "$LLVM_BINDIR/llvm-dis" k.bc -o /dev/null
  has k.bin '^WEIRPROG'
  has k.dot '^digraph'
  local format
  for format in obj:o shared:so asm:s llvm:ll bitcode:bc binary:bin dot:dot; do
    "$WEIRCC" "$EXAMPLE" --emit "${format%:*}"
    cmp "carried_sum.${format#*:}" "k.${format#*:}"
  done
}

test_cc_habits() {
  write_scale
  umask 027
  "$WEIRCC" -c scale.cl
  "$WEIRCC" -S scale.cl
  same "$(stat -c %a scale.o scale.s | xargs)" '640 640'
  "$WEIRCC" - --emit asm <scale.cl >piped.s
  "$WEIRCC" scale.cl -S -o - | cmp - scale.s
  has piped.s '^weir_code_of_scale:'
}

test_a_binary_loads_in_the_driver_and_in_weircc() {
  kernel_of 'me * FACTOR'
  "$WEIRCC" k.cl -DFACTOR=3 -o k.bin
  exits 0 "$CLIENT" binary=k.bin run=k
  has out 'k: 0 3 6 9'
  "$WEIRCC" k.bin -o from-binary.o
  "$WEIRCC" k.cl -DFACTOR=3 -o from-source.o
  cmp from-binary.o from-source.o
}

test_several_inputs_are_linked() {
  echo 'inline int one(void) { return 1; }' >one.h
  kernel_of 'twice(me) + one()' <<<$'#include "one.h"\nint twice(int);'
  printf '#include "one.h"\nint twice(int x) { return 2 * x * one(); }\n' >twice.cl
  "$WEIRCC" k.cl twice.cl -o k.bin
  exits 0 "$CLIENT" binary=k.bin run=k
  has out 'k: 1 3 5 7'
}

test_preprocessor_options_and_make_rules() {
  mkdir 'my headers'
  echo '#define B 2' >'my headers/b.h'
  kernel_of 0 <<<$'#include <b.h>\n#if A + B != 3 || defined C\n#error\n#endif'
  "$WEIRCC" k.cl -D A=1 -DC -UC -I 'my headers' -MD
  same "$(cat k.d)" $'k.o: k.cl \\\n my\\ headers/b.h'
  "$WEIRCC" k.cl -DA -I'my headers' -MD -MF rules -MT all -MP
  has rules '^all: k.cl' '^my\\ headers/b.h:$'
  make -qf rules k.cl
}

test_warning_options() {
  kernel_of 0 <<<$'#warning careful\nvoid f(void) { int unused; }'
  exits 0 "$WEIRCC" k.cl
  has err 'warning: careful'
  lacks err unused
  exits 0 "$WEIRCC" k.cl -Wall
  has err 'unused variable'
  exits 0 "$WEIRCC" k.cl -w
  lacks err .
  exits 1 "$WEIRCC" k.cl -Werror
}

test_opencl_options() {
  write_scale
  local option
  for option in $(choices -cl-?); do
    "$WEIRCC" scale.cl "$option" --emit binary
  done
  "$WEIRCC" scale.cl -cl-fast-relaxed-math -o scale.ll
  has scale.ll 'fmul (fast|reassoc) '
}

test_optimisation_levels() {
  write_scale
  local level
  for level in O0 O1 O2 O3 cl-opt-disable; do
    "$WEIRCC" scale.cl "-$level" -o "$level.o"
  done
  "$WEIRCC" scale.cl -O0 -O2
  cmp scale.o O2.o
  cmp O1.o O3.o
  cmp O0.o cl-opt-disable.o
  exits 1 cmp O0.o O2.o
}

test_debug_information() {
  "$WEIRCC" "$EXAMPLE" -g -O0 -o debug.o
  "$LLVM_BINDIR/llvm-dwarfdump" debug.o >dump
  has dump 'DW_AT_name.*"sum"' 'carried_sum.cl'
  "$WEIRCC" "$EXAMPLE" -o plain.o
  lacks plain.o debug_info
}

test_kernel_and_prefix_choose_the_symbols() {
  printf 'kernel void %s(void) {}\n' a b c >k.cl
  "$WEIRCC" k.cl --kernel c --kernel=a --prefix my_ --header k.h
  same "$(nm -g --defined-only -j k.o | xargs)" 'weir_code_of_my_a weir_code_of_my_c'
  has k.h 'int my_a_run\('
}

test_method_lanes_local_size_and_compact() {
  write_scale
  "$WEIRCC" scale.cl --lanes 4 -o four.ll
  has four.ll 'fmul <4 x float>'
  "$WEIRCC" scale.cl --method loops -o loops.ll
  has loops.ll 'fmul float'
  "$WEIRCC" scale.cl --method replicate --local-size 3,2 -o copies.ll --header k.h --compact
  same "$(grep -c 'fmul float' copies.ll)" 6
  has k.h '\{3, 2, 1\}, 1, UINT64_C\(0x7ff00000\)'
}

test_explain_and_require_simd() {
  exits 0 "$WEIRCC" "$EXAMPLE" --explain
  has out 'egion' '\bsum\b'
  mv out explained
  exits 0 "$WEIRCC" "$EXAMPLE" --explain -S -o -
  cmp err explained
  write_scale
  exits 0 "$WEIRCC" scale.cl --require-simd
  exits 1 "$WEIRCC" scale.cl --require-simd --method loops -o scalar.o
  has err 'scalar'
  [[ ! -e scalar.o ]]
}

test_passes_can_be_printed_and_run_alone() {
  local pass first
  for pass in $(choices --print-after '?'); do
    exits 0 "$WEIRCC" "$EXAMPLE" --print-after "$pass" --stop-after "$pass"
    has out '^define '
    has err '^define '
  done
  first=$(choices --pass '?' | cut -d' ' -f1)
  "$WEIRCC" "$EXAMPLE" --stop-after frontend -o front.ll
  "$WEIRCC" front.ll --pass "$first" | grep -c . >alone
  "$WEIRCC" "$EXAMPLE" --stop-after "$first" | grep -c . | cmp - alone
  "$WEIRCC" front.ll -S
  has front.s '^weir_code:'
}

test_source_as_editors_save_it() {
  mkdir 'a b'
  local saved='a b/carried_sum.cl'
  "$WEIRCC" "$EXAMPLE" -o clean.o
  {
    printf '\xef\xbb\xbf/* \xd0\xb1\xd0\xb0\xd1\x80\xd1\x8c\xd0\xb5\xd1\x80 \xe5\xb1\x8f caf\xe9 */ '
    sed 's/$/\r/' "$EXAMPLE" | head -c -2
  } >"$saved"
  exits 0 "$WEIRCC" "$saved" -o saved.o
  lacks err .
  objcopy -O binary -j .text clean.o
  objcopy -O binary -j .text saved.o
  [[ -s clean.o ]]
  cmp clean.o saved.o
}

test_a_graph_keeps_names_as_text() {
  needs dot
  cp "$EXAMPLE" 'say "<a>" {b|c}\.cl'
  "$WEIRCC" say*.cl --emit dot -o - | dot -Tsvg >graph.svg
  has graph.svg 'sum'
}

test_help_manual_and_completion_know_every_option() {
  exits 0 "$WEIRCC" --version
  has out '^weircc \(Weir\) [0-9.]+, with LLVM 22'
  exits 0 "$WEIRCC" --help
  local option
  tr -d '\134' <"$srcdir/tools/weircc/weircc.1" >manual
  for option in $(choices --? | grep -o -- '--[a-z-]*'); do
    has out "$option"
    has manual "$option"
  done
  # shellcheck source=/dev/null
  source "$srcdir/tools/weircc/completion/weircc"
  set +o pipefail
  _weircc "$WEIRCC" --me ''
  same "${COMPREPLY[*]}" --method
  COMP_WORDS=(weircc --method "=" r) COMP_CWORD=3
  _weircc "$WEIRCC" r =
  same "${COMPREPLY[*]}" replicate
}

run_tests
