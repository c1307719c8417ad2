// The planner, where there is no doubt, and the loops that a plan becomes. Every kernel that runs is
// a twin.

// RUN(FULL) on AVX512 AVX2 NEON: --kernel=scale --compact --require-simd --explain -o /dev/null
// FULL-AVX512: region 0, {{.*}}: {{16|32}} lanes
// FULL-AVX2: region 0, {{.*}}: {{8|16}} lanes
// FULL-NEON: region 0, {{.*}}: {{4|8}} lanes
//
// RUN(PINNED) on AVX512 AVX2 NEON: --kernel=scale --lanes=4 --copies=2 --compact --explain -o /dev/null
// PINNED: region 0, {{.*}}: 4 lanes x 2 copies
// RUN(COPIES): --kernel=scale --lanes=4 --copies=2 --compact --stop-after=vectorise
// COPIES: define {{.*}} @scale.region0.fast(
// COPIES-COUNT-2: fmul <4 x float>
// COPIES-NOT: fmul
// COPIES: {{^}}}
//
// RUN(ONE): --kernel=scale --lanes=1 --explain -o /dev/null
// ONE: scalar, because one lane was asked for
// RUN(NARROW): --kernel=scale --lanes=1 --stop-after=vectorise
// NARROW-NOT: x float>
// NARROW: fmul float
// NARROW-NOT: x float>
//
// A small group is written out whole, and a large one is a loop.
// RUN(STRAIGHT): --kernel=scale --method=replicate --local-size=3 --stop-after=replicate
// STRAIGHT-COUNT-3: call void @scale.region0
// STRAIGHT-NOT: call void @scale.region0
// RUN(LOOPED): --kernel=scale --method=loops --local-size=64 --stop-after=replicate
// LOOPED: call void @scale.region0
// LOOPED-NOT: call void @scale.region0
kernel void scale(global float *x) {
  x[get_global_id(0)] *= 3;
}

// Copies stay within a row.
// RUN(SHORT): --kernel=short_row --local-size=8 --lanes=4 --copies=8 --compact --explain -o /dev/null
// SHORT: region 0, {{.*}}: 4 lanes x 2 copies
// RUN(ALONE): --kernel=short_row --local-size=1 --explain -o /dev/null
// ALONE: scalar, because the group has one work-item
kernel void short_row(local float *t) {
  t[get_local_id(0)] *= 3;
}

// Rows of 4 would leave three quarters of a vector empty.
// RUN(SPANS): --kernel=tile --local-size=4,4 --compact --explain -o /dev/null
// SPANS: region 0, {{.*}}: 16 lanes across rows
// RUN(FILLS): --kernel=tile --local-size=16,4 --compact --explain -o /dev/null
// FILLS: region 0, {{.*}}: 16 lanes x
kernel void tile(local float *t, int n) {
  int at = get_local_id(1) * get_local_size(0) + get_local_id(0);
  float v = t[at];
  for (int i = 0; i < n; i++)
    v = v * v + 1;
  t[at] = v;
}

// Few work-items enter the loop, and a vector would run it for as long as any of them.
// RUN(SPARSE) on AVX2: --kernel=frontier --compact --disjoint --explain -o /dev/null
// SPARSE: scalar, because its gathers and divergence would cost more than the lanes gain
kernel void frontier(global const int2 *ranges, global const int *targets, global char *is_open,
                     global const char *is_done, global int *depth, global char *is_next) {
  int node = get_global_id(0);
  if (!is_open[node])
    return;
  is_open[node] = 0;
  for (int edge = ranges[node].x; edge < ranges[node].y; edge++) {
    int target = targets[edge];
    if (!is_done[target]) {
      depth[target] = depth[node] + 1;
      is_next[target] = 1;
    }
  }
}

// LLVM would vectorise each work-item's own loop, but only with a scatter down the column.
// RUN(TURNED) on AVX512 AVX2: --kernel=transpose --compact --disjoint --explain -o /dev/null
// TURNED: region 0, {{.*}} lanes x
kernel void transpose(global const float *rows, global float *columns, int height, int width) {
  int row = get_global_id(0);
  for (int column = 0; column < width; column++)
    columns[column * height + row] = rows[row * width + column];
}

// Copies share the tests that keep a bundle clear of the clamps.
// RUN(CLAMPED) on AVX512: --kernel=erode --local-size=16,16 --compact --disjoint --explain -o /dev/null
// CLAMPED: region 0, {{.*}} lanes x {{[248]}} copies
kernel void erode(global const uchar *in, global uchar *out, int side) {
  int x = get_global_id(0), y = get_global_id(1), least = 255;
  for (int row = y - 1; row <= y + 1; row++)
    for (int column = x - 1; column <= x + 1; column++)
      least = min(least, (int)in[clamp(row, 0, side - 1) * side + clamp(column, 0, side - 1)]);
  out[y * side + x] = least;
}

// Many doubles that are live at once spill less in one register each than in two.
// RUN(HALVED) on AVX512: --kernel=many_doubles --local-size=64 --compact --explain -o /dev/null
// HALVED: region 0, {{.*}}: 8 lanes x 1 copy
kernel void many_doubles(global double *x, int n) {
  double a[24];
#pragma unroll
  for (int i = 0; i < 24; i++)
    a[i] = x[i * n + get_global_id(0)];
  for (int trip = 0; trip < n; trip++)
#pragma unroll
    for (int i = 0; i < 24; i++)
      a[i] = a[i] * a[(i + 7) % 24] - a[(i + 13) % 24] / 4;
#pragma unroll
  for (int i = 0; i < 24; i++)
    x[i * n + get_global_id(0)] = a[i];
}
