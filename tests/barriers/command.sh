#!/bin/bash
# weir-barriers itself: that it can fail, what it says of bad input, and its shrinker.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

barriers=$builddir/weir-barriers
sample=$srcdir/tests/barriers/format-1.cl
sample2=$srcdir/tests/barriers/format-2.cl

# refuses SED-SCRIPT MESSAGE [CASE]
refuses() {
  sed "$1" "${3:-$sample}" >bad.cl
  exits 2 "$barriers" bad.cl
  has err "^weir-barriers: bad.cl:$2"
}

test_a_stored_case_runs() {
  exits 0 "$barriers" "$sample" "$sample2"
  has out '^Weir: ' '^2 passed, 0 failed$'
}

test_a_case_runs_as_editors_save_it() {
  { printf '\xef\xbb\xbf' && sed 's/$/ \r/' "$sample" | head -c -2; } >'my case.cl'
  exits 0 "$barriers" --tap 'my case.cl'
  has out '^ok 1 - my case$'
  tr '\n' '\r' <"$sample" >returns.cl
  exits 0 "$barriers" returns.cl
  iconv -t UTF-16 "$sample" >wide.cl
  exits 2 "$barriers" wide.cl
  has err 'save it as UTF-8'
}

test_a_wrong_value_fails() {
  sed 's/expect: 21 23/expect: 21 -23/' "$sample" >wrong.cl
  sed '/expect: 1 1.0/d' "$sample" >changed.cl
  sed 's/CL_SUCCESS/CL_OUT_OF_RESOURCES/' "$sample" >accepted.cl
  sed 's/FACTOR;/FACTR;/' "$sample" >typo.cl
  exits 1 "$barriers" .
  has out '^FAIL wrong: wrong result' 'argument 6, element 1: got 23, expected -23' \
    '^FAIL changed' 'got 1, expected 0.5' 'gave CL_SUCCESS .0., expected CL_OUT_OF_RESOURCES' \
    '^FAIL typo: build failed' ':33:[0-9]+: error' '^0 passed, 4 failed$'
}

test_a_crash_or_a_hang_fails_one_case() {
  [[ -z ${SANITIZER-} ]] || skip 'a sanitizer takes the signal'
  ulimit -c 0
  sed 's/copy\[at\] =/copy[1L << 44] =/' "$sample" >crash.cl
  sed 's/copy\[at\] = .*/while (*(volatile global uint *)noise);/' "$sample" >hang.cl
  exits 1 "$barriers" --tap crash.cl "$sample"
  has out '^1\.\.2$' '^not ok 1 - crash: crashed' '^# +the platform crashed: Segm' '^ok 2 - format-1'
  exits 1 "$barriers" --tap --timeout 2 hang.cl "$sample"
  has out '^not ok 1 - hang: timed out' '^ok 2 - format-1'
}

test_a_later_launch_can_fail() {
  sed 's/expect: 5 7 9/expect: 5 7 8/' "$sample2" >wrong.cl
  exits 1 "$barriers" wrong.cl
  has out 'argument 1, element 2: got 9, expected 8' 'in launch 2'
}

test_a_guard_page_stops_the_next_element() {
  [[ -z ${SANITIZER-} ]] || skip 'a sanitizer takes the signal'
  ulimit -c 0
  sed 's/int 0/int 1/' "$sample2" >after.cl
  sed 's/int 0/int -1/; s/guard: after/guard: before/' "$sample2" >before.cl
  exits 1 "$barriers" .
  has out '^FAIL after: crashed' '^FAIL before: crashed'
}

test_skips() {
  sed 's/>= 110/> 9999/' "$sample" >future.cl
  exits 0 "$barriers" --tap --specification future.cl return-before-barrier
  has out '^ok 1 - future # SKIP needs __OPENCL_C' "^ok 2 - .* # SKIP rests on Weir's promise" \
    '^# 0 passed, 0 failed, 2 skipped$'
}

test_bad_cases_are_named_with_their_line() {
  refuses 1d "1: a case starts with '// weir-barriers 1'"
  refuses '1s/1/3/' '1: format 3 needs a later weir-barriers'
  refuses 's/^.. basis/\/\/ base/' "4: unknown key 'base'"
  refuses $'s/ basis/\xc2\xa0basis/' '4: the key has a no-break space'
  refuses 's/local: 2 1/local: 2/' '10: expected 2 sizes'
  refuses 's/global: 2 2/global: 2 -2/' '9: expected one to three sizes'
  refuses '/global: /d' "1: the header has no 'global'"
  refuses 's/6..0:-2/6..0/' "12: at '6..0': the range's step"
  refuses 's/6..0:-2/1 2 3/' "12: at '3': fewer values"
  refuses 's/6..0:-2/1*5/' "12: at '1.5': more values"
  refuses 's/char -3/char 128/' "17: at '128': not a value of this type"
  refuses 's/char -3/size_t 1/' "17: 'size_t' is not one of"
  refuses '/buffer: long/d' "19: 'expect' must follow a 'buffer'"
  refuses '1s/2/1/' "4: 'guard' needs '// weir-barriers 2'" "$sample2"
  refuses 's/guard: after/guard: yes/' "4: the guard page is 'before' or 'after'" "$sample2"
  refuses 's/alias: 0/alias: 1/' "9: expected the number of an earlier 'buffer'" "$sample2"
  refuses 's/launch: 2/launch: 3/' "11: expected 'launch: 2'" "$sample2"
  refuses '/global: 4/d' "10: the launch before this one has no 'global'" "$sample2"
}

test_a_wrong_choice_lists_the_valid_ones() {
  local choice
  for choice in -1 1 4294967296 absent; do
    exits 2 "$barriers" --platform "$choice"
    has err "no platform '$choice'" '^  0  Weir$'
    exits 2 "$barriers" --device "$choice"
    has err "no device '$choice'" '^  0  '
  done
}

test_wrong_calls() {
  exits 2 "$barriers" --random -1
  has err "--random takes a number from 1 to [0-9]+, not '-1'"
  exits 2 "$barriers" carried-some
  has err "no file or case 'carried-some'"
  exits 2 "$barriers" --cases .
  has err 'holds no .cl file'
}

test_list() {
  exits 0 "$barriers" --list
  has out '^carried-sum +A private sum' "^return-before-barrier +\[Weir's promise\] "
}

test_progress_shows_on_a_terminal_only() {
  needs script
  script -qec "'$barriers' carried-sum" /dev/null >terminal
  has terminal '\[0/1, 0 failed\] running carried-sum'
  exits 0 "$barriers" carried-sum
  same "$(cat err)" ''
}

test_a_seed_gives_one_kernel() {
  exits 0 "$barriers" --show --seed 7 --random 2
  cmp out <("$barriers" --show --seed 7 && "$barriers" --show --seed 8)
}

# This seed's kernel converts 2^64 to an int.
test_the_interpreter_saturates_a_float_beyond_64_bits() {
  WEIR_METHOD=loops exits 0 "$barriers" --platform Weir --random 1 --seed 409817 --shrink 0
}

# On x86-64, GCC evaluates a call's arguments from the right, and Clang from the left.
test_a_seed_gives_one_kernel_under_any_c_compiler() {
  needs gcc clang-22
  local compiler
  for compiler in gcc clang-22; do
    "$compiler" -D_GNU_SOURCE "$srcdir"/tools/barriers/random/*.c \
      "$srcdir/tests/barriers/show.c" -lm -o show
    ./show >"$compiler.cl"
  done
  has gcc.cl '^kernel void test'
  cmp gcc.cl clang-22.cl
}

test_calls_are_in_every_kernel_when_asked_for() {
  exits 0 "$barriers" --show --calls --random 20
  has out '^__attribute__..noinline.. uint helper' '^void helper'
  (($(grep -cE '^[a-z_].* helper[0-9]\(' out) >= 20))
  exits 0 "$barriers" --calls --random 3
}

# The option stands in for a compiler that loses rotations.
test_a_failing_kernel_is_shrunk_and_saved() {
  local seed lose=(--options '-Drotate(value,bits)=(value)')
  export WEIR_METHOD=loops
  for seed in {0..200}; do
    grep -q rotate <("$barriers" --show --seed "$seed") || continue
    "$barriers" "${lose[@]}" --random 1 --seed "$seed" --shrink 0 --save whole >out || break
  done
  exits 1 "$barriers" "${lose[@]}" --random 1 --seed "$seed" --shrink 3 --save small
  has out "saved as small/random-$seed.cl"
  sed '/after shrinking:/,$d' out >before
  sed -n '/after shrinking:/,$p' out >after
  has before 'got .*, expected'
  has after 'got .*, expected'
  (($(grep -vc '^//' small/*) < $(grep -vc '^//' whole/*)))
  exits 1 "$barriers" small
  sed -i '/^.. options/d' small/*
  exits 0 "$barriers" small
}

run_tests
