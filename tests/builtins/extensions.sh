#!/bin/bash
# What extensions and OpenCL C 3.1 declare, and the programs that had their names first.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

# Usage: builds SOURCE OPTION...
builds() {
  echo "$1" >test.cl
  exits 0 "$WEIRCC" test.cl -Werror --method=loops --emit=llvm -o test.ll "${@:2}"
}

test_opencl_c_3_1_has_its_version() {
  local source='kernel void test(global int *p) { *p = __OPENCL_C_VERSION__ * CL_VERSION_3_1; }'
  builds "$source" -cl-std=CL3.1
  has test.ll "i32 $((310 * 310))"
  builds "$source" -cl-std=CL3.1 -cl-std=CL1.2
  has test.ll "i32 $((120 * 310))"
  builds 'kernel void test(global int *p) { *p = work_group_any(0); }' -cl-std=CL1.2 -cl-std=cl3.1
}

test_an_unlisted_extension_has_its_macro() {
  builds 'kernel void test(global int *p) {
            *p = work_group_reduce_xor(*p) + cl_khr_work_group_uniform_arithmetic; }' -cl-std=CL3.0
}

# Writes calls of the built-ins that Clang's own table lacks, with tests of the results' types.
call_undeclared() {
  local type name pair width place
  for type in {char,uchar,short,ushort,int,uint,long,ulong,half,float,double}{,3,16}; do
    echo "GIVES($type, intel_sub_group_shuffle_xor(($type)0, 1));"
    echo "GIVES($type, intel_sub_group_shuffle_up(($type)0, ($type)0, 1));"
  done
  for name in {reduce,scan_inclusive,scan_exclusive}; do
    echo "GIVES(half, work_group_${name}_mul((half)0)); GIVES(ulong, work_group_${name}_or(0UL));"
    echo "GIVES(int, work_group_${name}_logical_xor(0));"
    echo "GIVES(uchar, intel_sub_group_${name}_min(intel_sub_group_broadcast((uchar)0, 1)));"
  done
  for pair in {uint:,uint:_ui,ulong:_ul}:{,8} {ushort:_us,uchar:_uc}:{,16}; do
    IFS=: read -r type name width <<<"$pair"
    for place in "(global $type *)p" "(local $type *)q" 'image, (int2)0'; do
      echo "GIVES($type$width, intel_sub_group_block_read$name$width($place));"
      echo "intel_sub_group_block_write$name$width($place, ($type$width)0);"
    done
  done
}

test_the_built_ins_that_clang_lacks_are_declared() {
  { echo '#define GIVES(type, call) { __typeof__(call) value = call; type *same = &value; }'
    echo 'kernel void test(global void *p, local void *q, read_write image2d_t image) {'
    call_undeclared
    echo '}'; } >calls.cl
  local version
  for version in CL3.0 CLC++2021; do
    exits 0 "$WEIRCC" calls.cl -cl-std=$version -Werror --stop-after=frontend --emit=llvm -o calls.ll
  done
}

test_a_program_keeps_the_names_that_extensions_took() {
  local kernel='kernel void test(global int *p) { *p = bit_reverse(*p); }' version
  for version in CL1.2 CLC++2021; do
    builds "uint bit_reverse(uint x) { return 12345; } $kernel" -cl-std=$version
    has test.ll 'i32 12345'
    builds "int bit_reverse(uint x) { half2 v = 6; return v.x * 9; } $kernel" -cl-std=$version
    has test.ll 'i32 54'
    builds "typedef ushort2 half2; enum { work_group_reduce_mul = 77 };
            kernel void test(global half2 *p) { p->x = work_group_reduce_mul; }" -cl-std=$version
    has test.ll 'i16 77'
  done
}

# Each way to own a name gives another error, or none and a call of the built-in.
test_a_program_keeps_the_names_of_non_uniform_sub_group_functions() {
  local kernel='kernel void test(global int *p) { *p = NAME(*p); }' own
  while read -r -a own; do
    builds "${own[*]:2} $kernel" -DNAME="sub_group_${own[0]}" -cl-std="${own[1]}"
    has test.ll 'i32 12345'
  done <<'END'
non_uniform_any CL1.2 int NAME(double x) { return 12345; }
non_uniform_reduce_add CL3.0 int NAME(double x) { return 12345; }
non_uniform_scan_inclusive_min CLC++2021 static long NAME(int x) { return 12345; }
clustered_reduce_or CLC++2021 struct NAME { NAME(int) {} operator int() { return 12345; } };
END
  builds 'constant int sub_group_elect = 77; kernel void test(global int *p) { *p = sub_group_elect; }'
  has test.ll 'i32 77'
}

test_a_true_redefinition_is_still_reported() {
  echo 'constant half2 twice = 1; constant half2 twice = 2;' >test.cl
  exits 1 "$WEIRCC" test.cl --stop-after=frontend --emit=llvm -o /dev/null
  has err "redefinition of 'twice'"
  lacks err 'unknown type'
}

run_tests
