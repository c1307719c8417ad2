#!/bin/bash
# Every pass runs alone on an .ll file: a module holds all that one pass hands to the next.
# shellcheck source=tests/passes/passes.bash
. "${srcdir:?}/tests/passes/passes.bash"

# chains X Y OPTION...: the kernel on the standard input, taken through one weircc for each pass,
# gives what it gives in one go, and unoptimised in plain loops.
chains() {
  local size=("$1" "$2") options=("--local-size=$1,$2" --compact "${@:3}") module
  write_kernel
  "$WEIRCC" k.cl -cl-std=CL3.0 --stop-after frontend -o frontend.ll
  chain_after frontend "${options[@]}"
  "$WEIRCC" frontend.ll "${options[@]}" -o whole.ll
  "$WEIRCC" frontend.ll --method loops -O0 -o plain.ll
  for module in finished whole plain; do
    link_host $module.ll
    ./$module "${size[@]}"
    mv changed $module.txt
  done
  cmp finished.txt plain.txt
  cmp whole.txt plain.txt
  (($(wc -l <plain.txt) > $1 * $2)) || fail 'the kernel changes too little'
}

reduction() {
  cat <<'END'
  local uint t[32];
  uint own = t[l] = a[g];
  for (uint s = 16; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (l < s) t[l] += t[l + s];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  a[g] = t[0] / five - own;
END
}

test_barriers() {
  reduction | chains 32 1
  has regions.ll '@k\.region6\('
}

test_barriers_under_the_other_methods() {
  reduction | chains 32 1 --method replicate
  reduction | chains 32 1 --method loops
}

test_barriers_in_a_verifying_build() {
  reduction | chains 32 1 --verify
  has finished.ll 'false claim'
}

test_sub_groups_as_vectors() {
  chains 16 2 <<<'a[g] = sub_group_scan_inclusive_add(a[g]) + sub_group_broadcast(g, 1);'
  has sub-groups.ll '"weir-sub-group-lanes"'
}

test_sub_groups_through_memory() {
  chains 16 2 --lanes 2 <<<'a[g] = sub_group_reduce_add(a[g]);'
  lacks sub-groups.ll '"weir-sub-group-lanes"'
}

test_private_arrays() {
  chains 24 1 <<'END'
  uint p[16];
  for (uint i = 0; i < 3 * five; i++) p[i] = a[16 * g + i];
  barrier(CLK_GLOBAL_MEM_FENCE);
  a[g] = p[g % 15] + p[five];
END
  has private.ll '"weir-private-bytes"="64"'
}

test_lanes_along_y() {
  chains 3 20 --axis y <<<'a[get_global_id(0) * 40 + get_global_id(1)] += g + 7 * l;'
  has axis.ll '"weir-dimension-x"="1"'
}

test_row_walks_records_and_peeled_loops() {
  chains 32 1 --lanes 8 --copies 2 <<'END'
  uint sum = 0;
  for (uint k = 0; k < 3 * five; k++) sum = 3 * sum + a[15 * g + k + 128];
  for (uint i = g; i < 100 * five; i += 128) sum += a[i + 128];
  a[g] = sum;
END
  has coalesce.ll 'load <4 x i32>'
  has peel.ll '@__weir_all'
}

test_a_dispatcher() {
  chains 11 1 <<'END'
  local uint t[11];
  uint v = a[g];
  for (uint trip = 0; trip < five + l % 3; trip++, v += 100) {
    if (trip >= five) continue;
    t[l] = v;
    barrier(CLK_LOCAL_MEM_FENCE);
    v = t[(l + 1) % 11];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  a[g] = v;
END
  has regions.ll '"weir-dispatches"'
}

# A verifying build keeps a call where the source asks for one.
test_a_call() {
  local HELPERS='__attribute__((noinline)) uint at(uint *p, uint i) { return p[i % 4] += i; }'
  chains 16 1 --lanes 4 --verify <<'END'
  uint p[4] = {1, 2, 3, g};
  if (l > five) a[g] = at(p, a[g]);
  a[g] += at(p, five);
END
  has vectorise.ll '^define .*<4 x i32> @at\.'
}

# Only the driver asks for the checker or for warps.
test_passes_that_were_not_asked_for_change_nothing() {
  local pass
  write_kernel <<<'local uint t[4]; t[l % 4] = atomic_inc(a); b[g] = t[0];'
  "$WEIRCC" k.cl --stop-after link -o given.ll
  for pass in markers checks warps; do
    "$WEIRCC" given.ll --pass $pass | sed -n '/^define/,/^}/s/ *;.*//; /^ /p' >made
    sed -n '/^define/,/^}/s/ *;.*//; /^ /p' given.ll | cmp - made
  done
  has made 'atomicrmw add'
  # Without the checker, an old atomic is only marked.
  "$WEIRCC" given.ll --pass atomics -o made
  has made 'atomicrmw add .* seq_cst, .*!weir-legacy'
}

# refuses PASS EARLIER PATTERN: the pass does not take k.cl as that other pass leaves it.
refuses() {
  "$WEIRCC" k.cl --stop-after "$2" -o given.ll
  exits 1 "$WEIRCC" given.ll --pass "$1" -o made.ll
  has err "the pass '$1' cannot take this module: .*$3"
  [[ ! -e made.ll ]]
}

test_a_pass_names_the_form_that_it_lacks() {
  local pass
  reduction | write_kernel
  refuses ids link 'a barrier or a collective is not inlined'
  for pass in private sub-groups inductions regions; do
    refuses $pass tags '(does not take the ids|a division may trap)'
  done
  for pass in axis row-walks coalesce plan; do
    refuses $pass inductions 'is not cut into regions'
  done
  refuses peel coalesce 'has no plan'
  refuses vectorise coalesce 'has no plan'
  refuses replicate peel 'has no wide version'
  refuses regions regions "has been through 'regions'"
  refuses private vectorise "has been through 'regions'"
  refuses link replicate 'has been through'
}

test_recursion() {
  local HELPERS='uint ways(uint n) { return n < 2 ? 1 : ways(n - 1) + ways(n - 2); }'
  chains 16 1 <<<'a[g] = ways(a[g] % 9);'
  has finished.ll 'call .*@ways'
}

test_half_a_compile_needs_a_pass() {
  reduction | write_kernel
  "$WEIRCC" k.cl --stop-after regions -o half.ll
  exits 1 "$WEIRCC" half.ll -o made.o
  has err 'needs --pass'
  [[ ! -e made.o ]]
}

run_tests
