#!/bin/bash
# The verifying build can fail: on a broken form as it compiles, and on a false claim as it runs.
# shellcheck source=tests/passes/passes.bash
. "${srcdir:?}/tests/passes/passes.bash"

ulimit -c 0
readonly ABORTED=134

# breaks PASS PATTERN: given.ll goes through the pass, but not in a verifying build.
breaks() {
  "$WEIRCC" given.ll --pass "$1" -o /dev/null
  exits 1 "$WEIRCC" given.ll --pass "$1" --verify -o made.ll
  has err "internal error: after the pass '$1', .*$2"
  [[ ! -e made.ll ]]
}

# stops PASS PATTERN: given.ll lacks a form that the pass needs.
stops() {
  exits 1 "$WEIRCC" given.ll --pass "$1" --verify -o made.ll
  has err "the pass '$1' cannot take this module: $2"
  [[ ! -e made.ll ]]
}

# edited PASS SED-SCRIPT: makes given.ll of k.cl as the pass leaves it.
edited() {
  "$WEIRCC" k.cl --local-size 64 --compact --verify --stop-after "$1" -o sound.ll
  sed -E "$2" sound.ll >given.ll
  exits 1 cmp sound.ll given.ll
}

test_a_division_that_may_trap() {
  write_kernel <<<'a[g] = 1000 / five;'
  edited coalesce 's/call i32 @__weir_divide.udiv.i32\(i32 1000, i32 %five\)/udiv i32 1000, %five/'
  stops plan "in 'k.region0', a division may trap"
}

test_a_barrier_in_a_region() {
  write_kernel <<<'a[g] = 7; barrier(CLK_GLOBAL_MEM_FENCE); a[g ^ 1]++;'
  edited plan '/store i32 7, ptr addr/a call void @__weir_barrier(i32 2)'
  stops vectorise "in 'k.region0', a barrier is left"
}

# flow BLOCK...: gives the kernel's region these blocks before its store.
flow() {
  write_kernel <<<'a[g] = 7;'
  edited plan "/store i32 7, ptr addr/i %test = icmp eq i32 %id.x, 5\\n$(printf '%s\\n' "$@")rest:"
}

test_flow_that_is_not_normal() {
  flow 'br label %rest' 'lost: br label %rest'
  stops vectorise "in 'k.region0', a block is unreachable"
  flow 'br i1 %test, label %one, label %two' 'one: br i1 %test, label %two, label %rest' \
    'two: br label %one'
  stops vectorise "in 'k.region0', the flow is irreducible"
  flow 'br i1 %test, label %loop, label %rest' 'loop: br i1 %test, label %loop, label %rest'
  stops vectorise "in 'k.region0', a loop is not in loop-simplify form"
  flow 'br label %loop' 'loop: %made = add i32 %id.x, 1 br i1 %test, label %loop, label %after' \
    'after: %used = add i32 %made, 1 br label %rest'
  stops vectorise "in 'k.region0', a loop is not in LCSSA form"
  flow 'switch i32 %id.x, label %rest [ i32 1, label %rest ]'
  stops vectorise "in 'k.region0', a block ends with no plain branch"
}

# "lower" knows no barrier, so it leaves this one.
test_a_pass_that_does_not_leave_its_form() {
  write_kernel <<<'a[g] = 7; barrier(CLK_GLOBAL_MEM_FENCE); a[g ^ 1]++;'
  edited replicate '/^define .*@k.groups/,/^}/s/^  ret void/call void @__weir_barrier(i32 2) ret void/'
  breaks lower 'a call of __weir_barrier is left'
}

# The kernel breaks its promise, so a load that was to be uniform gives the work-items 36 to 39 of
# the last group another value than the rest.
write_false_promise() {
  write_kernel <<'END'
  uint seen = b[0];
  if (get_group_id(0) + get_group_id(1) == 2 && (l == 35 || l == 39)) a[0] ^= 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[g + 1] = seen;
END
}

# run_from_regions STATUS OPTION...: the tags go once the regions are cut, or LLVM would act on the
# promise too, and load the word once.
run_from_regions() {
  local options=(--local-size 64 --lanes 4 --copies 1 --verify "${@:2}")
  "$WEIRCC" k.cl "${options[@]}" --stop-after regions | sed -E 's/, !tbaa ![0-9]+//' >regions.ll
  chain_after regions "${options[@]}"
  link_host finished.ll
  exits "$1" ./finished 64 1
}

test_a_value_that_is_kept_once_but_differs() {
  local method claim="line 3: 'seen' is not uniform, but is kept once"
  write_false_promise
  for method in simd replicate loops; do
    run_from_regions $ABORTED --disjoint --method $method
    same "$(cat err)" "weir: false claim in kernel 'k', $claim, in work-item (100, 1, 0)"
  done
  # Without the promise, nothing false is claimed.
  run_from_regions 0
}

# The fast version assumes that all lanes agree on the id test. With its guard edited to say so
# always, it runs the vector in which the test changes.
test_lanes_that_were_to_agree() {
  local options=(--local-size 64 --compact --lanes 4 --copies 1 --verify)
  write_kernel <<'END'
  bool is_late = l > 4 * five + 1;
  if (is_late) a[g] += 3;
END
  "$WEIRCC" k.cl "${options[@]}" --stop-after vectorise -o vectorise.ll
  chain_after vectorise "${options[@]}"
  link_host finished.ll
  exits 0 ./finished 64 1
  sed -i '/^define .*\.assumptions(/,/^}/s/ret i1 .*/ret i1 true/' vectorise.ll
  chain_after vectorise "${options[@]}"
  link_host finished.ll
  exits $ABORTED ./finished 64 1
  has err "^weir: false claim in kernel 'k', line 3: .* is not uniform, in work-item \(22, 0, 0\)$"
}

test_a_plain_build_has_no_trace_of_it() {
  local traces='false.claim|weir\.group|dprintf|abort|thread_local'
  write_false_promise
  "$WEIRCC" k.cl --disjoint --verify -o verified.ll
  has verified.ll 'false claim' 'weir\.group' dprintf abort thread_local
  "$WEIRCC" k.cl --disjoint -o plain.ll
  lacks plain.ll "$traces"
  "$WEIRCC" k.cl --disjoint --stop-after regions -o regions.ll
  lacks regions.ll '__weir_claim|%at'
}

# LLVM would keep `scale` in xmm16 across a call of __tls_get_addr, which may overwrite it.
test_a_kernel_finds_no_thread_variable_by_itself() {
  echo 'kernel void k(global float *x, float scale) { x[get_global_id(0)] *= scale; }' >k.cl
  "$WEIRCC" k.cl --target x86_64-linux-gnu --cpu x86-64-v4 --verify -S -o k.s
  has k.s __tls_get_addr
  sed -n '/^k.groups:/,/^.Lfunc_end/p' k.s >groups.s
  has groups.s vmulps
  lacks groups.s __tls_get_addr
}

run_tests
