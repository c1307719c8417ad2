#!/bin/bash
# weir-profile and WEIR_PROFILE, as a user meets them.
# shellcheck source=../compiler/client.bash
source "${srcdir:?}/tests/compiler/client.bash"

profile=$builddir/weir-profile
workload=$builddir/tests/profile/workload
time='[0-9.]+ (us|ms|s)'
# The workloads release nothing, on purpose.
export ASAN_OPTIONS=${ASAN_OPTIONS-}:detect_leaks=0

# row LAUNCHES BUILD SIZE NAME: the pattern of one.
row() {
  echo "^ *$time +[0-9.]+% +$1 +$time +[0-9.]+ +$2 +$3 +$4\$"
}

# asks FILE FILTER
asks() {
  needs jq
  jq -c "$2" "$1"
}

slices() {
  asks "$1" "[.[] | select(.cat == \"$2\" and .name == \"$3\")] | length"
}

test_the_table_is_the_same_from_the_cache() {
  local build
  export WEIR_CACHE_DIR=$PWD/cache
  for build in "$time" cached; do
    WEIR_LANES=8 exits 0 "$profile" "$workload" mix
    has err "$(row 5 "$build" 64 lookup)" "$(row 2 "$build" '(16|32) \+1' größe)" \
      "$(row 1 '' '' clEnqueueReadBuffer)" "^ +$build +clBuildProgram\$" \
      '^weir-profile: the timeline is in weir-profile.json$'
    same "$(grep -A1 'lookup$' err | tail -1 | xargs)" 'line 3: load from a: gathered'
    same "$(grep -c '^ *line' err)" 1
  done
}

test_scalar_code_is_named_with_its_cause() {
  cat >k.cl <<'END'
kernel void k(global int *out) {
  while (atomic_cmpxchg(out, 77, 77) == 77) {}
  out[get_local_id(0)] = 1;
}
END
  exits 0 "$profile" "$CLIENT" source=k.cl run=k
  has err '^ +lines 2-3: scalar, because .*spin'
}

test_long_lists_are_cut_short_unless_all_are_asked_for() {
  {
    echo 'kernel void k(global int *out) { int me = get_local_id(0);'
    printf 'out[me] += out[out[me] & 3] + %d;\n' {1..8}
    echo '}'
  } >k.cl
  WEIR_LANES=4 exits 0 "$profile" "$CLIENT" source=k.cl run=k
  has err 'and 2 more, which weir-profile --all shows'
  exits 0 "$profile" --all --read weir-profile.json
  same "$(grep -c gathered out)" 8
}

test_each_command_is_on_its_queue_and_within_it_on_a_thread() {
  exits 0 "$profile" -o out.json "$workload" mix
  same "$(slices out.json command lookup) $(slices out.json build 'build: lookup')" '5 1'
  same "$(asks out.json 'first(.[] | select(.cat == "command")).args')" \
    '{"global size":"1024","local size":"64"}'
  same "$(asks out.json '[.[] | select(.name == "thread_name").args.name | select(test("^queue"))]')" \
    '["queue 1"]'
  # shellcheck disable=SC2016
  same "$(asks out.json '[.[] | select(.cat == "command")] as $commands
    | [.[] | select(.cat == "thread") as $part | $commands
       | any(.name == $part.name and .ts <= $part.ts and $part.dur > 0
             and .ts + .dur + 0.01 >= $part.ts + $part.dur)] | [length >= 8, all]')" '[true,true]'
}

test_commands_that_overlap_get_a_track_each() {
  WEIR_THREADS=2 exits 0 "$profile" -o out.json "$workload" overlaps
  same "$(asks out.json '[.[] | select(.name == "meet").tid] | unique | length')" 4
}

test_kernels_of_one_name_are_told_apart() {
  exits 0 "$profile" "$workload" namesakes
  has err "$(row 2 '.*' 1 'twin #[12]')" "$(row 3 '.*' 1 'twin #[12]')"
}

test_a_child_counts_only_its_own_launches() {
  [[ ${SANITIZER-} != *thread* ]] || skip 'the child starts threads'
  WEIR_PROFILE=out.json exits 0 "$workload" forks
  has err "$(row 20 '' 64 lookup)" "$(row 103 '.*' 64 lookup)"
  same "$(asks out.json '[.[] | select(.cat == "command").pid] | group_by(.) | map(length) | sort')" \
    '[20,103]'
  exits 0 "$profile" --read out.json
  has out "$(row 123 '.*' 64 lookup)"
}

test_processes_share_one_profile() {
  # shellcheck disable=SC2016
  exits 3 "$profile" bash -c 'cd /; for i in 1 2 3 4; do "$0" mix & done; wait; exit 3' "$workload"
  has err "$(row 20 '.*' 64 lookup)"
  same "$(grep -c launches err) $(slices weir-profile.json command lookup)" '1 20'
}

test_a_killed_program_leaves_its_profile() {
  exits 137 "$profile" "$workload" dies
  has err "$(row 3 '.*' 64 lookup)" '^ +1 .* meet$' '^ +1 had not ended$'
  WEIR_PROFILE=out.json exits 137 "$workload" dies
  same "$(slices out.json command lookup) $(slices out.json thread meet)" '3 1'
}

test_a_line_that_was_cut_short_is_passed_over() {
  WEIR_PROFILE=out.json exits 0 "$workload" mix
  sed -i '0,/"cat":"thread".*/s///' out.json
  # shellcheck disable=SC2016
  exits 0 "$profile" bash -c 'cat out.json >"$WEIR_PROFILE_LOG"'
  same "$(slices weir-profile.json command lookup)" 5
}

test_the_table_counts_on_when_the_timeline_is_full() {
  needs_plain_build
  WEIR_PROFILE=out.json exits 0 "$workload" many
  has err '^weir: the timeline is full at 64 MiB'
  (($(stat -c %s out.json) < 66 << 20))
  exits 0 "$profile" --read out.json
  has out "$(row 250000 '.*' 1 größe)"
}

test_odd_names_are_safe() {
  local name=$'a"b\\c\nd\e\xff\xed\xa0\x80é%s' file=$'-my "profile"\n%p.json'
  (WEIR_PROFILE=$file exec -a "$name" "$workload" mix) 2>err
  same "$(asks "./$file" '.[] | select(.name == "process_name").args.name')" '"a\"b\\c?d?????é%s"'
  exits 0 "$profile" --read "$file"
  has out größe
}

test_the_setting_adds_to_a_profile_and_to_nothing_else() {
  mkdir elsewhere
  kernel_of me </dev/null
  WEIR_PROFILE=out.json exits 0 "$CLIENT" source=k.cl folder=elsewhere run=k
  WEIR_PROFILE=out.json exits 0 "$CLIENT" source=k.cl run=k
  same "$(slices out.json command k)" 2
  cp k.cl before
  WEIR_PROFILE=k.cl gives '0 1 2 3'
  has err '^weir: cannot write the profile to .*k.cl: it holds something else$' "$(row 1 '.*' 4 k)"
  cmp k.cl before
}

test_a_file_that_cannot_be_written_costs_only_the_timeline() {
  local file
  kernel_of me </dev/null
  mkfifo pipe
  for file in missing/out.json . pipe; do
    WEIR_PROFILE=$file gives '0 1 2 3'
    same "$(grep -c '^weir: cannot write the profile' err)" 1
    has err "$(row 1 '.*' 4 k)"
  done
  WEIR_PROFILE=/dev/null gives '0 1 2 3'
  lacks err '^weir:'
}

test_wrong_calls_lose_nothing() {
  exits 2 "$profile"
  exits 2 "$profile" --read a.json true
  exits 2 "$profile" -o missing/out.json touch ran
  has err 'missing/out.json: No such file'
  [[ ! -e ran ]]
  echo '{}' >weir-profile.json
  exits 2 "$profile" --read weir-profile.json
  has err 'this is no profile'
  exits 127 "$profile" ./missing
  exits 0 "$profile" true
  has err 'no kernel ran on Weir'
  same "$(cat weir-profile.json)" '{}'
  exits 2 "$profile" -o /dev/full "$workload" mix
  has err '/dev/full: No space'
}

run_tests
