#!/bin/bash
# weircc's errors: the status, the message, and that no output is left.

# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

EXAMPLE=$srcdir/examples/carried_sum.cl

leaves_nothing() {
  same "$(find . -name 'made*')" ''
}

# refuses PATTERN ARGUMENT...: a wrong call, which gets one line.
refuses() {
  local pattern=$1
  shift
  exits 2 "$WEIRCC" -o made.ll "$@"
  has err "^weircc: error: .*$pattern"
  same "$(wc -l <err)" 1
  leaves_nothing
}

# fails PATTERN ARGUMENT...: a failed compile.
fails() {
  local pattern=$1
  shift
  exits 1 "$WEIRCC" -o made.o "$@"
  has err "$pattern"
  leaves_nothing
}

test_unknown_options() {
  refuses "option '--fast'; the choices are .*--explain" "$EXAMPLE" --fast
  refuses "option '-fPIC'" -fPIC "$EXAMPLE"
  refuses "option '-fPIC'" "$EXAMPLE" -fPIC -g
  refuses "option '-x'" -x "$EXAMPLE"
  refuses "option '-O7'" -O7 "$EXAMPLE"
  refuses "option '-MX'" -MX "$EXAMPLE"
  refuses "option '--explain=yes'" --explain=yes "$EXAMPLE"
  refuses "option '-cl-std=CL9'; the choices are .*-cl-std=CL3.0" -cl-std=CL9 "$EXAMPLE"
}

test_missing_values_and_inputs() {
  refuses "'--cpu' needs a value" "$EXAMPLE" --cpu
  refuses "'-I' needs a value" "$EXAMPLE" -I
  refuses "'-MF' needs a value" "$EXAMPLE" -MF
  refuses 'no input files'
  refuses "cannot read 'absent.cl': No such file" absent.cl
  refuses "cannot read '.': Is a directory" .
}

test_unknown_choices_are_listed() {
  refuses "kernel 'sum'; the choices are carried_sum" "$EXAMPLE" --kernel sum
  refuses "target 'mips'; the choices are .*aarch64-linux-gnu" "$EXAMPLE" --target mips
  refuses "CPU 'z80'; the choices are .*haswell" "$EXAMPLE" --target x86_64 --cpu z80
  refuses "CPU 'i386'" "$EXAMPLE" --target x86_64 --cpu i386
  refuses "CPU 'haswell'; the choices are .*neoverse-n1" "$EXAMPLE" --target aarch64 --cpu haswell
  refuses "method 'fast'; the choices are simd, replicate, loops" "$EXAMPLE" --method fast
  refuses "format 'exe'; the choices are obj, " "$EXAMPLE" --emit exe
  refuses "lanes '3'; the choices are 1, 2, 4" "$EXAMPLE" --lanes 3
  refuses "copies '3'; the choices are 1, 2, 4, 8" "$EXAMPLE" --copies 3
  refuses "axis 'w'; the choices are x, y, z" "$EXAMPLE" --axis w
  refuses "pass 'none'; the choices are frontend, " "$EXAMPLE" --print-after none
}

test_bad_local_sizes() {
  local size
  for size in '' 0 -1 4097 64,65 1,1,1,1 '2,' 2x2 99999999999999999999; do
    refuses "bad local size '$size'" "$EXAMPLE" --local-size "$size"
  done
  refuses "4,1,1 contradicts the kernel 'carried_sum', which requires 2,1,1" "$EXAMPLE" \
    --local-size 4
}

test_bad_names() {
  refuses "prefix 'a-b' cannot" "$EXAMPLE" --prefix a-b
  refuses "prefix '1' cannot" "$EXAMPLE" --prefix 1
  echo 'kernel void weir(void) {}' >k.cl
  refuses 'need a --prefix' k.cl --header made.h
}

test_bad_combinations() {
  "$WEIRCC" "$EXAMPLE" --stop-after frontend -o k.ll
  "$WEIRCC" "$EXAMPLE" -o k.bin
  local pass
  exits 2 "$WEIRCC" --pass '?'
  pass=$(sed 's/.*choices are //; s/,.*//' err)
  refuses 'is LLVM IR, and must be the only input' k.ll "$EXAMPLE"
  refuses 'is a whole program, and must be the only input' k.bin "$EXAMPLE"
  refuses '--pass needs an .ll file' "$EXAMPLE" --pass "$pass"
  refuses 'can only emit llvm, not obj' "$EXAMPLE" --stop-after "$pass" --emit obj
  refuses '--header needs a whole compile' k.ll --header made.h
  refuses 'binary can only be made of OpenCL C' k.ll --emit binary
  refuses "two outputs are both 'made.ll'" "$EXAMPLE" --header made.ll
  truncate -s -1 k.bin
  refuses "'k.bin' is damaged" k.bin
}

test_an_input_is_never_overwritten() {
  cp "$EXAMPLE" k.cl
  refuses 'both an input and an output' k.cl -o ./k.cl
  cmp k.cl "$EXAMPLE"
}

test_serve_needs_a_socket() {
  exits 2 "$WEIRCC" --serve 3<&-
  has err 'is for the driver'
}

test_errors_show_the_line_and_a_caret() {
  printf 'kernel void k(void) {\n  oops;\n}\n' >k.cl
  fails "^k.cl:2:3: error: use of undeclared identifier 'oops'" k.cl --header made.h -MD
  has err '^ +2 \|   oops;$' '^ +\|   \^'
  lacks err $'\e'
  printf 'void f(void);\nkernel void k(void) {\n  f();\n}\n' >k.cl
  fails "^k.cl:3:3: error: 'f' is used but never defined" k.cl
  has err '^ +3 \|   f\(\);$' '^ +\|   \^$'
}

test_errors_are_coloured_on_a_terminal() {
  needs script
  echo oops >k.cl
  unset NO_COLOR
  TERM=xterm exits 1 script -qec "'$WEIRCC' k.cl" /dev/null
  has out $'\e\\[.*error'
  NO_COLOR=1 TERM=xterm exits 1 script -qec "'$WEIRCC' k.cl" /dev/null
  lacks out $'\e'
}

test_programs_that_cannot_be_built() {
  : >empty.cl
  fails 'the program has no kernel' empty.cl
  fails "'carried_sum': symbol multiply defined" "$EXAMPLE" "$EXAMPLE"
  echo '__attribute__((reqd_work_group_size(64, 64, 2))) kernel void k(void) {}' >k.cl
  fails 'groups of more than 4096' k.cl
  echo 'global char huge[1 << 29]; kernel void k(void) {}' >k.cl
  fails "'huge' is larger than" k.cl -cl-std=CL3.0
  echo 'struct s { char c[1 << 24]; }; kernel void k(struct s s) {}' >k.cl
  fails 'take 16 MiB or more' k.cl
  echo 'kernel void k(queue_t q) {}' >k.cl
  fails "does not support the type of the argument 'q'" k.cl -cl-std=CL2.0
  echo 'int n; struct __attribute__((packed)) { char c; global int *p; } s = {0, &n};
    kernel void k(void) {}' >k.cl
  fails 'packed variable' k.cl -cl-std=CL3.0
  iconv -t UTF-16 "$EXAMPLE" >wide.cl
  fails 'UTF-16' wide.cl
}

test_bad_ir() {
  echo 'define oops' >k.ll
  fails 'k.ll:1:8: error' k.ll
  : >k.ll
  fails 'defines no function' k.ll
}

test_an_undefined_internal_function() {
  local format
  printf 'declare void @__weir_absent()\ndefine spir_kernel void @k() {\n%s\n}\n' \
    'call void @__weir_absent() ret void' >k.ll
  for format in obj shared asm llvm bitcode; do
    fails "'__weir_absent'" k.ll --emit $format
  done
  fails "'__weir_absent'" k.ll --verify --emit llvm
  printf 'void __weir_absent(void);\nkernel void k(void) { __weir_absent(); }\n' >k.cl
  fails "'__weir_absent'" k.cl --header made.h
}

test_one_unwritable_output_stops_all() {
  fails "cannot write 'absent/k.h': No such file" "$EXAMPLE" --header absent/k.h
  fails "cannot write '/dev/full': No space" "$EXAMPLE" --header /dev/full
}

run_tests
