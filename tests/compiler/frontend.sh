#!/bin/bash
# What the front end accepts and rejects, seen through clBuildProgram.

# shellcheck source=client.bash
source "${srcdir:?}/tests/compiler/client.bash"

test_errors_have_line_and_column() {
  kernel_of 0 <<<$'int f(void) {\n  return missing;\n}'
  is_rejected "^program.cl:2:10: error: use of undeclared identifier 'missing'"
}

test_an_undefined_function_is_an_error() {
  kernel_of 'never(me)' <<<'__attribute__((overloadable)) int never(int);'
  is_rejected "^program.cl:2:70: error: 'never' is used but never defined"
  kernel_of 'puts(me)' <<<'int puts(int);'
  is_rejected "'puts' is used but never defined"
}

test_an_undefined_variable_is_an_error() {
  kernel_of 'table[me]' <<<'extern constant int table[4];'
  is_rejected "^program.cl:2:[0-9]+: error: 'table' is used but never defined"
}

test_inline_assembly_is_an_error() {
  kernel_of 'f()' <<<'int f(void) { __asm__("cpuid"); return 0; }'
  is_rejected '^program.cl:1:15: error: inline assembly is not supported'
}

test_a_sub_group_size_that_is_not_offered() {
  kernel_of 0 <<<'__attribute__((intel_reqd_sub_group_size(4)))'
  is_rejected 'no sub-groups of 4; the sizes are 8 16 32' -cl-std=CL3.0
}

test_inline_functions_have_bodies() {
  kernel_of 'a(me) + b(me) + c(me) + d(me)' <<'END'
inline int a(int x) { return x; }
static inline int b(int x) { return 10 * x; }
extern inline int c(int x) { return 100 * x; }
inline int d(int x);
__attribute__((noinline)) inline int d(int x) { return 1000 * x; }
END
  gives '0 1111 2222 3333'
  gives '0 1111 2222 3333' -cl-opt-disable
}

test_old_warnings_stay_warnings() {
  kernel_of 'first(&me)' <<<'int first(float *p) { return as_int(*p); }'
  gives '0 1 2 3'
  has out 'warning: incompatible pointer types'
  is_rejected 'error: incompatible pointer types' -Werror
  kernel_of '0 < me < 1' </dev/null
  gives '1 0 0 0'
  has out 'warning: chained comparison'
}

test_a_dead_pointer_step_beside_a_barrier() {
  cat >k.cl <<'EOF'
kernel void k(global int *out) {
  global int *next = out;
  int unread[4] = {0}, flags[2] = {3, 1}, me = get_global_id(0);
  switch (get_num_groups(0)) {
  case 0: barrier(CLK_LOCAL_MEM_FENCE); break;
  case 2: next++;
  }
  if (flags[1] > 2)
    unread[me] = *next;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[me] = me;
}
EOF
  gives '0 1 2 3' -cl-opt-disable
}

test_gnu_attributes_for_the_linker() {
  kernel_of 'twice(me) + doubled(1)' <<'EOF'
__attribute__((used)) int twice(int x) { return 2 * x; }
int doubled(int x) __attribute__((alias("twice")));
EOF
  gives '2 4 6 8'
}

test_options_are_split_as_users_write_them() {
  mkdir 'a b' 'c d' 'e f'
  echo '#define A 1' >'a b/a.h'
  echo '#define B 1' >'c d/b.h'
  echo '#define C 1' >'e f/c.h'
  kernel_of '(int[]){sizeof S(abc), SUM + A + B + C, LETTER, sizeof TEXT}[me]' \
    <<<$'#include <a.h>\n#include <b.h>\n#include <c.h>'
  gives '4 6 97 3' $'-I "a b" -I\'c d\'\t-Ie\\ f -D S(x)=#x -DSUM="1 + 2"\n-DLETTER=\'a\' -D TEXT=\\"hi\\"'
}

test_bad_options_are_named() {
  kernel_of 0
  exits 0 "$CLIENT" options=-cl-fast source=k.cl options=-D source=k.cl 'options=-I "a' \
    source=k.cl options=-create-library source=k.cl
  has out "'-cl-fast' is unknown" "'-D' needs a value" "'-Ia' is never closed" 'create-library'
  same "$(grep -c '^build: -43$' out)" 4
}

test_macros_describe_the_device_and_not_spir() {
  kernel_of '(int[]){__OPENCL_VERSION__, __OPENCL_C_VERSION__, cl_khr_fp64, __IMAGE_SUPPORT__}[me]' <<'END'
#if defined __SPIR__ || defined __SPIR64__ || defined cl_khr_mipmap_image || defined __opencl_c_pipes
#error
#endif
END
  gives '310 120 1 1'
  gives '310 300 1 1' -cl-std=CL3.0
}

test_sub_groups_need_no_option() {
  kernel_of 'sub_group_reduce_add(me) + get_sub_group_local_id()'
  gives '6 7 8 9'
}

test_a_source_may_include_a_file_of_its_own_name() {
  echo '#define VALUE 7' >program.cl
  kernel_of VALUE <<<'#include "program.cl"'
  gives '7 7 7 7'
}

test_program_scope_variables_are_shared_by_kernels() {
  exits 0 "$CLIENT" options=-cl-std=CL3.0 "source=$srcdir/tests/compiler/stored/variables.cl" \
    run=look run=change run=look
  same "$(grep look: out | xargs)" 'look: 3 20 5 1 look: 4 30 12 1'
}

# What users stored with a release opens in every later one. Add a file for each new version of the
# container, and never remake one.
test_stored_binaries_open() {
  local binary
  for binary in "$srcdir"/tests/compiler/stored/*.bin; do
    exits 0 "$CLIENT" "binary=$binary" run=look run=change run=look
    same "$(grep look: out | xargs)" 'look: 3 20 5 1 look: 4 30 12 1'
  done
}

test_damaged_binaries_are_refused() {
  local stored=$srcdir/tests/compiler/stored/variables-1.bin
  head -c -1 "$stored" >short
  cp "$stored" altered
  chmod u+w altered
  printf x | dd of=altered bs=1 seek=900 conv=notrunc status=none
  exits 0 "$CLIENT" binary=short binary=altered "binary=$CLIENT"
  same "$(xargs <out)" 'build: -42 build: -42 build: -42'
}

test_explain_setting_prints_also_from_the_cache() {
  watch_driver
  WEIR_EXPLAIN=1 starts_servers 1 check=1
  has err 'egion'
  mv err first
  WEIR_EXPLAIN=1 starts_servers 0 check=1
  cmp first err
}

run_tests
