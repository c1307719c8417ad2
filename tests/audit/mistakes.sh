#!/bin/bash
# The checks of the host's side: planted mistakes and their twins, suppressions and SARIF.
# shellcheck source=../tap.bash
source "${srcdir:?}/tests/tap.bash"

check=$builddir/weir-check
mistakes=$builddir/tests/audit/mistakes
source=$srcdir/tests/audit/mistakes.c

line_of() {
  grep -n "// $1: $2\$" "$source" | cut -d: -f1
}

# planted NAME KIND
planted() {
  needs addr2line
  local checks=all,api,leak other
  [[ $2 != unchecked ]] || checks=all
  exits 1 "$check" --checks $checks "$mistakes" "$1"
  has err '^weir-check: 1 finding$' " x .*: $2 in " \
    "mistakes.c:$(line_of "$1" "$2"): ($2: in|note: enqueued here)"
  other=$(line_of "$1" other) || true
  [[ -z $other ]] || has err "mistakes.c:$other: note: "
  exits 0 "$check" --quiet --checks all,api,leak "$mistakes" "$1" fixed
  same "$(cat err)" ''
}

while read -r name kind; do
  eval "test_$name() { planted $name $kind; }"
done < <(sed -nE '/: other$/d; s|.*// ([a-z_]+): ([a-z]+)$|\1 \2|p' "$source")

test_a_report_names_both_commands() {
  needs addr2line
  exits 1 "$check" "$mistakes" missing_wait
  sed -E 's/.*mistakes.c:[0-9]+/mistakes.c/; /LAUNCH/d' err | diff - <(
    cat <<'END'
program.cl:3:27: race: in kernel 'consume', a launch on queue 2 reads bytes 0 to 255 of in
    3 |   out[get_global_id(0)] = in[get_global_id(0)];
      |                           ^
mistakes.c: note: enqueued here
program.cl:1:62: note: kernel 'produce' on queue 1 writes them, in out, and no event orders the two commands
    1 | kernel void produce(global int *out) { out[get_global_id(0)] = 1; }
      |                                                              ^
mistakes.c: note: enqueued here
weir-check: 1 finding
         1 x program.cl:3:27: race in kernel 'consume'
END
  )
  exits 1 "$check" "$mistakes" overlapping_columns
  has err 'in clEnqueueCopyBufferRect, a command on queue 2 writes bytes 12 to 15 of buffer 2$'
}

test_without_lines_a_place_is_a_module_and_an_offset() {
  PATH=/absent "$check" "$mistakes" staging_reused 2>err || true
  has err '^mistakes\+0x[0-9a-f]+: race: in clEnqueueWriteBuffer, .* 256 bytes .* the host changes'
}

test_correct_idioms_are_silent() {
  local name
  for name in pinned_staging memory_reused failed_wait_list held_back; do
    exits 0 "$check" --quiet --checks all,leak "$mistakes" $name
    same "$(cat err)" ''
  done
}

test_a_kernel_may_wait_for_a_later_command() {
  WEIR_THREADS=2 exits 1 timeout 60 "$check" "$mistakes" spin_until_filled
  has err '^weir-check: 1 finding$' ' x .*: race in clEnqueueFillBuffer'
}

test_a_long_run_forgets_no_race() {
  exits 1 "$check" "$mistakes" long_run
  has err '^weir-check: 2 findings$' 'of buffer 1$' 'of buffer 2$'
}

test_only_the_chosen_checks_run() {
  exits 0 "$check" --checks access "$mistakes" missing_wait
  exits 1 "$check" --checks access "$mistakes" kernel_on_mapped
  exits 0 "$check" --checks race "$mistakes" kernel_on_mapped
  ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0 exits 0 "$check" "$mistakes" events_in_a_loop
}

test_failed_calls_are_always_counted() {
  exits 0 "$check" "$mistakes" uneven_groups
  has err '^weir-check: 1 call failed; --checks all,api says why$'
  WEIR_CHECK=race exits 0 "$mistakes" uneven_groups
  same "$(cat err)" 'weir: 1 call failed'
  WEIR_CHECK=api exits 0 "$mistakes" uneven_groups
  has err ': api: in clEnqueueNDRangeKernel, CL_INVALID_WORK_GROUP_SIZE: the local size does not'
}

test_a_process_that_ends_abruptly_is_still_summed_up() {
  exits 1 "$check" "$mistakes" killed
  has err ' 1 x unchecked: a process ended before its launch did$' '1 call failed'
}

test_no_room_for_shadow_memory_is_a_finding() {
  [[ -z ${SANITIZER-} ]] || skip 'sanitizers need the address space'
  exits 1 "$check" "$mistakes" no_room
  has err ": unchecked: in kernel 'produce', .* no room for shadow memory$"
}

test_suppressions_match_kind_kernel_and_line() {
  local rule
  for rule in race '* cons*' 'race produce' 'race * program.cl' 'race consume program.cl:3' \
    'race produce *:1  # known' 'race consume *.cl:*'; do
    printf '\xef\xbb\xbf# Known\r\n\r\n%s\r\nleak' "$rule" >rules
    exits 0 "$check" --suppress rules "$mistakes" missing_wait
    same "$(cat err)" $'weir-check: no findings\nweir-check: 1 finding suppressed'
  done
  for rule in bounds 'race other' 'race * gram.cl' 'race consume program.cl:1'; do
    echo "$rule" >rules
    exits 1 "$check" --suppress rules "$mistakes" missing_wait
  done
  echo 'race clEnqueueWrite*' >rules
  WEIR_CHECK=all WEIR_CHECK_SUPPRESS=rules exits 0 "$mistakes" staging_reused
  same "$(cat err)" ''
}

test_written_rules_suppress_just_their_findings() {
  printf '# Ours' >rules
  exits 1 "$check" --write-rules rules "$mistakes" missing_wait
  exits 0 "$check" --suppress rules --write-rules rules "$mistakes" missing_wait
  same "$(cat rules)" $'# Ours\nrace consume program.cl:3'
  exits 1 "$check" --suppress rules "$mistakes" flush_for_finish
}

test_a_wrong_suppression_file_is_refused() {
  exits 2 "$check" --suppress absent true
  has err 'absent: No such file'
  local rule
  for rule in races all 'race program.cl:3' 'race k program.cl:x' 'race k program.cl:3:27'; do
    printf 'leak\n%s\n' "$rule" >rules
    exits 2 "$check" --suppress rules touch ran
    has err '^weir-check: rules:2: '
  done
  [[ ! -e ran ]]
  WEIR_CHECK=all WEIR_CHECK_SUPPRESS=rules exits 0 "$mistakes" missing_wait
  has err '^weir: ignoring WEIR_CHECK_SUPPRESS: .*rules:2: ' '^weir: 1 finding$'
}

test_sarif_counts_characters_and_marks_suppressions() {
  needs jq
  printf '// %s\n' 'weir-barriers 1' 'rule: none' 'global: 1' 'local: 1' 'buffer: int[1]' \
    'expect: 0' >case.cl
  printf '\nkernel void test(global int *out) {\n/* é𝄞 */ out[1] = 1;\n}\n' >>case.cl
  echo bounds >rules
  exits 0 "$check" --suppress rules --sarif out.sarif "$builddir/weir-barriers" case.cl
  same "$(jq -c '.runs[0] | [.columnKind, (.results[0] | .suppressions[0].kind,
    .locations[0].physicalLocation.region.startColumn)]' out.sarif)" \
    '["unicodeCodePoints","external",17]'
  exits 1 "$check" --sarif out.sarif "$mistakes" killed
  same "$(jq -c '.runs[0].results[0] | [.ruleId, .locations]' out.sarif)" '["unchecked",[]]'
}

run_tests
