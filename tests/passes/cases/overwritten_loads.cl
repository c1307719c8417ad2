// A load is kept once for the group only if nothing in its region can write that memory. The twin
// that runs is tests/barriers/cases/load-by-leader-before-its-store.cl.

// SAVED: region 2
// SAVED-NOT: uniform, {{.*}} bytes
// SAVED: carried before: saved
// SAVED-NOT: uniform, {{.*}} bytes
// ONCE: region 2
// ONCE-NOT: saved
// ONCE: carried before: uniform, 4 bytes per group
// ONCE-NOT: saved

// Only work-item 0 uses what it loads. The others' loads are what LLVM makes of `if (l == 0)`.
#define LEAD(source, target)                                                                       \
  int l = get_local_id(0);                                                                         \
  if (l == 0)                                                                                      \
    source = first;                                                                                \
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                             \
  int before = source;                                                                             \
  out[l] = l;                                                                                      \
  if (l == 0)                                                                                      \
    target = before + 2;                                                                           \
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);                                             \
  if (l == 0)                                                                                      \
    out[0] = before + target;

// RUN(SAVED): --kernel=same_word --local-size=64 --explain -o /dev/null
// RUN(SAVED): --kernel=same_word --local-size=64 --method=loops --explain -o /dev/null
// RUN(SAVED): --kernel=same_word --local-size=64 -O0 --explain -o /dev/null
kernel void same_word(global int *out, int first) {
  local int carry;
  LEAD(carry, carry)
}

// RUN(ONCE): --kernel=other_variable --local-size=64 --explain -o /dev/null
kernel void other_variable(global int *out, int first) {
  local int carry, next;
  LEAD(carry, next)
}

// RUN(SAVED): --kernel=other_buffer --local-size=64 --explain -o /dev/null
// RUN(ONCE): --kernel=other_buffer --local-size=64 --disjoint --explain -o /dev/null
kernel void other_buffer(global int *out, global int *carry, global int *next, int first) {
  LEAD(*carry, *next)
}
