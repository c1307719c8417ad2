// Accesses to buffers ask ahead for what the next group, or a later trip, will want.

// RUN(TILE): --kernel=tile --local-size=16,16 --compact --stop-after=prefetch
// TILE: [[NEXT:%[0-9]+]] = select i1 {{.*}}, i64 %{{[0-9]+}}, i64 64
// TILE: [[AHEAD:%[0-9]+]] = getelementptr i8, {{.*}} [[NEXT]]
// TILE: @llvm.prefetch.p1(ptr addrspace(1) [[AHEAD]]
//
// There is one for each line, and none in scalar code.
// RUN(LINES) on AVX512 AVX2 NEON: --kernel=tile --local-size=16,16 --lanes=32 --copies=1 --axis=x --compact --stop-after=vectorise
// LINES: define {{.*}} @tile.region0.general(
// LINES-COUNT-2: call void @llvm.prefetch
// LINES-NOT: call void @llvm.prefetch
// LINES: {{^}}}
// RUN(NONE): --kernel=tile --local-size=16,16 --lanes=1 --compact --stop-after=plan
// RUN(NONE): --kernel=tile --local-size=16,16 -O0 --stop-after=prefetch
kernel void tile(global const float *in, global float *out, int width) {
  local float t[16][16];
  int x = get_local_id(0), y = get_local_id(1);
  t[y][x] = in[get_global_id(1) * width + get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t[x][y] < 0)
    *out = 1;
}

// NONE-NOT: call void @llvm.prefetch

// RUN(COLUMN): --kernel=column --local-size=64 --compact --stop-after=prefetch
// COLUMN: phi float
// COLUMN: getelementptr i8, {{.*}}, i64 32000
// COLUMN-NEXT: @llvm.prefetch
kernel void column(global const float *in, global float *out, int rows) {
  float sum = 0;
  for (int row = 0; row < rows; row++)
    sum += in[row * 1000 + get_global_id(0)];
  if (sum < 0)
    *out = 1;
}

// Every row of work-items walks down the same columns, so they are in the cache.
// RUN(NONE): --kernel=reused --local-size=16,16 --compact --stop-after=prefetch
kernel void reused(global const float *in, global float *out, int rows) {
  float sum = get_global_id(1);
  for (int row = 0; row < rows; row++)
    sum += in[row * 1000 + get_global_id(0)];
  if (sum < 0)
    *out = 1;
}

// The next trip reads nearly the same lines, barrier or not.
// RUN(NONE): --kernel=sliding --local-size=64 --compact --stop-after=prefetch
kernel void sliding(global const float *in, global float *out, int taps) {
  float sum = 0;
  for (int tap = 0; tap < taps; tap++) {
    sum += in[get_global_id(0) + tap];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (sum < 0)
    *out = 1;
}

// A long trip loads later indices, within their page, and asks for each one's element.
// RUN(INDICES) on AVX512 AVX2 NEON: --kernel=indexed -DSTEPS=50 --local-size=16 --copies=1 --compact --stop-after=vectorise
// INDICES: and i32 %{{.*}}, 4095
// INDICES: load volatile <{{[0-9]+}} x i32>
// INDICES-COUNT-4: call void @llvm.prefetch
// RUN(SHORT): --kernel=indexed -DSTEPS=2 --local-size=16 --copies=1 --compact --stop-after=vectorise
// SHORT-NOT: load volatile
#ifdef STEPS
kernel void indexed(global const int *index, global const float *in, global float *out, int n) {
  float sum = 0;
  for (int i = get_local_id(0); i < n; i += 16) {
    float x = in[index[i]];
#pragma unroll
    for (int step = 0; step < STEPS; step++)
      sum = (sum + step) * x;
  }
  out[get_global_id(0)] = sum;
}
#endif

// The lines of locked atomics are asked for together, to be written.
// RUN(LOCKED): --kernel=tickets --local-size=16 --lanes=16 --compact --stop-after=vectorise
// LOCKED-COUNT-16: @llvm.prefetch.p1({{.*}}, i32 1, i32 3, i32 1)
// LOCKED: atomicrmw add
kernel void tickets(global int *counts, global int *bins) {
  bins[get_global_id(0)] = atomic_inc(&counts[bins[get_global_id(0)]]);
}

// Where memory lies along y, the next row is that of the next x.
// RUN(ROWS): --kernel=across --compact --stop-after=prefetch
// ROWS: load float
// ROWS: [[BELOW:%[0-9]+]] = getelementptr i8, {{.*}}, i64 4000
// ROWS-NEXT: @llvm.prefetch.p1(ptr addrspace(1) [[BELOW]]
kernel void across(global float *table, constant float *factor) {
  table[get_global_id(0) * 1000 + get_global_id(1)] = *factor;
}
