// "inline" leaves a call where the copies would multiply. tests/passes/alone.sh has a twin that runs.

#define LEVEL(name, below)                                                                         \
  uint name(uint x) {                                                                              \
    return below(below(x) + 1) ^ below(below(x >> 1) * 3);                                         \
  }

uint leaf(uint x) {
  return x * 2654435761U + (x >> 7);
}

LEVEL(level1, leaf)
LEVEL(level2, level1)
LEVEL(level3, level2)
LEVEL(level4, level3)
LEVEL(level5, level4)
LEVEL(level6, level5)
LEVEL(level7, level6)

// RUN(DEEP): --kernel=deep --stop-after=inline
// DEEP: define internal {{.*}} @level{{[0-9]}}(
// RUN(WIDE) on AVX512 AVX2 NEON: --kernel=deep --lanes=4 --copies=1 --stop-after=vectorise
// WIDE: call {{.*}}<4 x i32>{{.*}} @level{{[0-9]}}.
// RUN(SAID): --kernel=deep --explain --stop-after=inline
// SAID: level{{[0-9]}} stays a call, since it is too large to copy
kernel void deep(global uint *x) {
  x[get_global_id(0)] = level7(x[get_global_id(0)]);
}

// RUN(SHALLOW): --kernel=shallow --stop-after=inline
// SHALLOW-NOT: @{{level|leaf}}
// SHALLOW: define {{.*}} @shallow(
// SHALLOW-NOT: @{{level|leaf}}
kernel void shallow(global uint *x) {
  x[get_global_id(0)] = level2(x[get_global_id(0)]);
}

// The offset that stands for a private pointer may be 0. private-chosen-for-helper is the twin.
// RUN(OFFSET): --kernel=chosen --verify --stop-after=private
// OFFSET: call {{.*}} @first_of.item({{.*}}, ptr %{{[0-9]+}})
__attribute__((noinline)) uint first_of(const uint *words) {
  return *words;
}

kernel void chosen(global uint *x) {
  uint words[] = {7, 8, 9, 1, 2, 3};
  *x = first_of(*x ? words : words + 1);
}
