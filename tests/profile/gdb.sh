#!/bin/bash
# What gdb shows of a kernel.
# shellcheck source=../compiler/client.bash
source "${srcdir:?}/tests/compiler/client.bash"

# debug OPTIONS COMMAND...: runs the kernel k of k.cl, on one group of four, under gdb.
debug() {
  needs gdb
  needs_plain_build
  local options=$1 command commands=()
  shift
  for command; do
    commands+=(-ex "$command")
  done
  gdb -q -batch -nx -iex 'set debuginfod enabled off' -ex 'set breakpoint pending on' \
    "${commands[@]}" --args "$CLIENT" "options=$options" source=k.cl run=k >out 2>&1 || true
  lacks out 'BFD|Can.t read data|optimized out>$|Unhandled dwarf'
}

write_kernel() {
  cat >k.cl <<'END'
constant int table[3] = {7, 8, 9};
int twice(int value) {
  return 2 * value;
}
kernel void k(global int *out) {
  local int tile[4];
  int me = get_local_id(0);
  int small[2] = {me, -me};
  int large[20000];
  large[me] = table[me % 3];
  tile[me] = twice(me);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[me] = tile[3 - me] + small[1] + large[me];
}
END
}

test_variables_of_every_space_can_be_printed() {
  write_kernel
  debug '-g -cl-opt-disable' 'break program.cl:13 if me == 2' run \
    'print tile' 'print small' 'print large[2]' 'print table' 'print out[1]' continue
  has out '^13\s+out\[me\] = tile' '^[$]1 = \{0, 2, 4, 6\}$' '^[$]2 = \{2, -2\}$' '^[$]3 = 9$' \
    '^[$]4 = \{7, 8, 9\}$' '^[$]5 = 11$' '^k: 13 11 9 4$'
}

test_a_breakpoint_on_the_name_stops_each_work_item() {
  write_kernel
  debug '-g -cl-opt-disable' 'break k' run 'set var out[3] = 77' continue continue continue \
    'print get_global_id' 'print out[3]' 'backtrace 2' continue
  same "$(grep -c 'Breakpoint 1, k (out=0x[0-9a-f]*) at .*program.cl:7$' out)" 4
  has out '^[$]1 = \{3, 0, 0\}$' '^[$]2 = 77$' '^#1 +k.groups \(\)' '^k: 13 11 9 4$'
}

test_the_ids_are_in_every_frame() {
  write_kernel
  debug '-g -cl-opt-disable' 'break twice if get_local_id[0] == 3' run 'print get_global_id' \
    'print get_local_size' up 'print get_global_size' 'print get_group_id' 'print get_num_groups'
  has out 'twice \(value=3\)' '^[$]1 = \{3, 0, 0\}$' '^[$]2 = \{4, 1, 1\}$' '^[$]3 = \{4, 1, 1\}$' \
    '^[$]4 = \{0, 0, 0\}$' '^[$]5 = \{1, 1, 1\}$'
}

test_a_condition_that_is_set_inside_a_kernel_holds() {
  write_kernel
  debug '-g -cl-opt-disable' 'tbreak k' run 'break 13 if me > 0 && tile[me] == 4' continue \
    'print me' 'print me && me'
  has out '^[$]1 = 2$' '^[$]2 = 1$'
}

test_stepping_over_a_barrier_leads_to_the_next_work_item() {
  write_kernel
  debug '-g -cl-opt-disable' 'tbreak program.cl:11' run next next step 'print get_local_id'
  has out '^k.groups \(\)' '^[$]1 = \{1, 0, 0\}$'
}

test_a_recursive_function_has_its_variables() {
  kernel_of 'sum(me)' <<<'int sum(int n) {
  return n ? n - sum(n - 1) : 0; }'
  debug '-g -cl-opt-disable' 'break program.cl:2 if n == 1 && get_global_id[0] == 3' run 'backtrace 3'
  has out '^#0 +sum \(n=1\)' '^#2 .* sum \(n=3\)'
}

test_optimised_code_stops_at_the_name_and_shows_no_false_argument() {
  write_kernel
  debug -g 'break k' run
  has out 'Breakpoint 1(\.[0-9]+)?, .*k \((out=<optimized out>)?\) at .*program.cl:'
}

run_tests
