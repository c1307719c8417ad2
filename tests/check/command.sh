#!/bin/bash
# weir-check, WEIR_CHECK, WEIR_ORDER and gdb, as a user meets them.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

faults=$srcdir/tests/check/faults
check=$builddir/weir-check
run=("$builddir/weir-barriers" --platform Weir)
faulty=("${run[@]}" --options -DFAULTY=1)

# write_case FILE GLOBAL LOCAL COUNT EXPECTED: the body of a kernel with one buffer follows.
write_case() {
  printf '// %s\n' 'weir-barriers 1' 'rule: none' "global: $2" "local: $3" "buffer: int[$4]" \
    "expect: $5" >"$1"
  printf '\nkernel void test(global int *out) {\n%s\n}\n' "$(cat)" >>"$1"
}

test_a_report_shows_both_accesses() {
  exits 1 "$check" "${faulty[@]}" "$faults/race-hidden-by-order.cl"
  diff - err <<'END'
program.cl:17:14: race: in kernel 'test', work-item 1 of group 0 reads local tile[3] (30 times)
   17 |   out[gid] = tile[3]; // race: reads local tile[3]
      |              ^
program.cl:14:13: note: work-item 0 of group 0 writes it, with no barrier(CLK_LOCAL_MEM_FENCE) between them
   14 |     tile[3] = 99;
      |             ^
weir-check: 1 finding
        30 x program.cl:17:14: race in kernel 'test'
END
}

test_a_report_names_the_call_and_the_return() {
  exits 1 "$check" "${faulty[@]}" "$faults"/barrier-{in-helper-twice,after-return}.cl
  has err '^program.cl:16:16: note: called from here' '^program.cl:18:16: note: called from here' \
    '^program.cl:12:5: note: work-item 13 of group 1 has returned here'
}

test_repeats_fold_across_launches_and_processes() {
  local file=$faults/bounds-global-negative.cl
  exits 1 "$check" bash -c '"$@" && "$@"' - "${faulty[@]}" "$file" "$file"
  same "$(grep -c ': bounds: ' err)" 2
  has err '^weir-check: 1 finding$' '^ +4 x program.cl'
}

test_the_setting_works_without_the_command() {
  WEIR_CHECK=all exits 0 "${faulty[@]}" "$faults/uninit-halo.cl"
  has err '^program.cl:[0-9]+:[0-9]+: uninit: ' '^weir: 1 finding$' '^ +2 x program.cl'
  WEIR_CHECK=all exits 0 "${run[@]}" carried-sum
  same "$(cat err)" ''
  WEIR_CHECK=races exits 0 "${run[@]}" carried-sum
  has err 'ignoring WEIR_CHECK=races: expected a list of all, race'
}

test_only_the_chosen_checks_run() {
  local kind files=("$faults"/{race-two-writers,barrier-in-switch,bounds-local-rows,uninit-halo}.cl)
  files+=("$faults"/{access-misaligned-read,arithmetic-through-local}.cl)
  for kind in race barrier bounds uninit access arithmetic; do
    exits 1 "$check" --checks $kind "${faulty[@]}" "${files[@]}"
    has err '^weir-check: 1 finding$' " x .*: $kind in kernel"
  done
}

test_variables_are_followed_in_a_build_for_the_debugger() {
  exits 1 "$check" "${run[@]}" --options '-DFAULTY=1 -g -cl-opt-disable' \
    "$faults"/uninit-private-{sum,histogram}.cl
  has err 'reads private sum, ' 'reads private bins\[7\], ' '^weir-check: 2 findings$'
}

test_writes_of_one_value_are_reported_on_request() {
  write_case same.cl 8 4 2 '7 7' <<<'out[0] = 7; out[1] = out[0];'
  exits 0 "$check" "${run[@]}" same.cl
  exits 1 "$check" --same-value "${run[@]}" same.cl
  has err 'writes the same value'
}

test_each_may_read_back_what_all_have_written() {
  write_case same.cl 64 64 64 '14*64' <<'END'
local int shared;
int lid = get_local_id(0);
if (lid != ABSENT)
  shared = 7;
barrier(CLK_GLOBAL_MEM_FENCE);
out[lid] = 2 * shared;
END
  exits 0 "$check" "${run[@]}" --options -DABSENT=64 same.cl
  exits 1 "$check" "${run[@]}" --options -DABSENT=9 same.cl
  has err 'race: .* work-item 9 of group 0 reads local shared$'
}

# The array alone is just within the limit of private memory.
test_a_launch_that_the_checks_make_too_large_is_a_finding() {
  write_case large.cl 1 1 1 _ <<'END'
int row[(1 << 28) - 16];
row[get_local_id(0)] = 1;
barrier(CLK_LOCAL_MEM_FENCE);
atomic_add(out, row[get_local_id(0)]);
END
  exits 1 "$check" "${run[@]}" large.cl
  has err ": unchecked: in kernel 'test', .* no room for its private memory$"
}

test_an_access_out_of_bounds_is_skipped() {
  write_case skip.cl 1 1 3 '5 0 6' <<'END'
local int first[16], second[16];
first[0] = 5;
second[0] = 6;
first[second - first] = second[first - second] = 1;
out[0] = first[0];
out[1] = out[-(1L << 40)] + first[second - first];
out[2] = second[0];
END
  exits 1 "$check" "${run[@]}" skip.cl
  has out '1 passed, 0 failed'
}

test_source_with_crlf_and_tabs_is_shown_right() {
  write_case plain.cl 1 1 1 0 <<<$'\t/* é */ out[1] = 1;'
  sed 's/$/\r/' plain.cl >crlf.cl
  exits 1 "$check" "${run[@]}" crlf.cl
  has err $'^    9 \\| \t/\\* é \\*/ out\\[1\\] = 1;$' $'^      \\| \t {15}\\^$'
}

test_a_line_directive_names_the_source() {
  write_case case.cl 1 1 1 0 <<<$'#line 3 "mine.cl"\n\nout[1] = 1;'
  exits 1 "$check" "${run[@]}" case.cl
  has err '^mine.cl:4:8: bounds: ' '^    4 \| out\[1\] = 1;$'
}

# Three cases store the results of divisions by zero.
test_valid_kernels_are_silent_and_right() {
  local names
  mapfile -t names < <("${run[@]}" --list --specification | cut -d' ' -f1 | grep -v 'division-.*zero')
  exits 0 "$check" "${run[@]}" "${names[@]}" --random 15 --seed 500
  has out ' passed, 0 failed$'
  same "$(cat err)" 'weir-check: no findings'
}

test_sub_groups_generic_pointers_and_short_groups_are_silent_and_right() {
  exits 0 "$check" "${run[@]}" --extensions --random 10 --seed 600
  has out '10 passed, 0 failed$'
  same "$(cat err)" 'weir-check: no findings'
}

test_the_status_is_the_programs_own_without_a_finding() {
  exits 42 "$check" sh -c 'exit 42'
  has err 'no kernel ran on Weir'
  exits 143 "$check" sh -c 'kill $$'
  exits 127 "$check" ./absent
  exits 126 "$check" /dev/null
  exits 0 "$check" --quiet "${run[@]}" carried-sum
  same "$(cat err)" ''
  exits 0 "$check" --exit-code 0 "${faulty[@]}" "$faults/uninit-halo.cl"
}

test_it_finds_the_driver_and_leaves_no_file() {
  mkdir temporary
  TMPDIR=$PWD/temporary OCL_ICD_VENDORS=/absent exits 0 "$check" "${run[@]}" carried-sum
  rmdir temporary
}

test_wrong_calls() {
  exits 2 "$check"
  has err 'name a program'
  exits 2 "$check" --checks race,bunds true
  has err "all, race, barrier, bounds, uninit, access, arithmetic, api, leak or same-value, not 'race,bunds'"
  exits 2 "$check" --exit-code 256 true
  exits 2 "$check" --sarif absent/out.sarif touch ran
  [[ ! -e ran ]]
  exits 0 "$check" --help
  has out '^Usage: weir-check'
}

test_sarif() {
  needs jq
  mkdir 'my "files"'
  echo 'void poke(global int *p) { p[0] = get_global_id(0); }' >'my "files"/poke.h'
  write_case case.cl 2 2 1 _ <<<'poke(out); out[1] = 0;'
  sed -i 's|^kernel|#include <my "files"/poke.h>\n&|' case.cl
  exits 1 "$check" --sarif out.sarif "${run[@]}" --options "-I $PWD" case.cl
  jq -r '.version, (.runs[0].results[] | [.ruleId, .occurrenceCount, (.relatedLocations | length),
    (.locations[0].physicalLocation | .artifactLocation.uri, .region.startLine)] | @tsv)' \
    out.sarif >results
  has results '^2.1.0$' $'^bounds\t2\t0\tprogram.cl\t10$' \
    $'^race\t1\t1\tfile:///.*/my%20%22files%22/poke.h\t1$'
  exits 0 "$check" --sarif out.sarif true
  same "$(jq -c '.runs[0].results' out.sarif)" '[]'
}

# Each work-item takes a ticket, and so writes down when it ran.
test_order() {
  local body='out[1 + atomic_inc(out)] = get_global_id(1) * 6 + get_global_id(0);'
  write_case reverse.cl '6 2' '3 2' 13 '12 11 10 9 5 4 3 8 7 6 2 1 0' <<<"$body"
  WEIR_ORDER=reverse exits 0 "${run[@]}" reverse.cl
  WEIR_ORDER=random:1 exits 1 "${run[@]}" reverse.cl
  mv out first
  WEIR_ORDER=random:1 exits 1 "${run[@]}" reverse.cl
  cmp first out
  WEIR_ORDER=random:2 exits 1 "${run[@]}" reverse.cl
  ! cmp -s first out || fail 'two seeds gave one order'
  WEIR_ORDER=random: exits 0 "${run[@]}" carried-sum
  has err 'ignoring WEIR_ORDER=random:: expected natural, reverse or random:SEED'
}

test_valid_kernels_are_right_in_any_order() {
  WEIR_ORDER=random:5 exits 0 "${run[@]}"
  has out ' passed, 0 failed$'
}

test_gdb_shows_a_work_items_variables() {
  needs gdb
  [[ -z ${SANITIZER-} ]] || skip 'sanitizers do not work under ptrace'
  cp "$srcdir/tests/barriers/cases/carried-sum.cl" program.cl
  WEIR_THREADS=1 gdb -q -batch -nx -iex 'set debuginfod enabled off' \
    -ex 'set follow-fork-mode child' -ex 'set breakpoint pending on' \
    -ex 'break clBuildProgram' -ex run -ex 'set follow-fork-mode parent' \
    -ex delete -ex 'break program.cl:14 if lid == 1 && i == 2' -ex continue \
    -ex 'print sum' -ex 'print trips' -ex 'whatis sum' -ex 'print in[2 * i + lid]' \
    --args "${run[@]}" --options '-g -cl-opt-disable' carried-sum >out 2>&1 || true
  has out '^14\s+sum \+= in' '^[$]1 = 30$' '^[$]2 = 4$' '^type = int$' '^[$]3 = 30$'
}

run_tests
