// The lanes come from the dimension along which memory lies. tests/kernels/ranges.c has twins that
// run.

// X: kernel
// X-NOT: lanes from dimension
// X: region 0

// RUN(Y) on AVX512 AVX2 NEON: --kernel=along_y --local-size=16,16 --compact --explain -o /dev/null
// RUN(X): --kernel=along_y --local-size=16,16 --axis=x --compact --explain -o /dev/null
// RUN(X): --kernel=along_y --local-size=16,16 --method=loops --compact --explain -o /dev/null
//
// The group is not known to have several work-items along y.
// RUN(X): --kernel=along_y --local-size=16,1 --axis=y --compact --explain -o /dev/null
// RUN(X): --kernel=along_y --compact --explain -o /dev/null
kernel void along_y(global float *a, int n) {
  // Y: lanes from dimension 1
  // Y: line [[@LINE+1]]: load from a: contiguous
  a[get_global_id(0) * n + get_global_id(1)] *= 2;
}

// RUN(Z) on AVX512 AVX2 NEON: --kernel=along_z --local-size=2,2,16 --compact --explain -o /dev/null
kernel void along_z(global float *a, int n) {
  // Z: lanes from dimension 2
  // Z: line [[@LINE+1]]: load from a: contiguous
  a[(get_global_id(0) * n + get_global_id(1)) * n + get_global_id(2)] *= 2;
}

// RUN(X) on AVX512 AVX2 NEON: --kernel=along_x --local-size=16,16 --compact --explain -o /dev/null
// RUN(FORCED): --kernel=along_x --local-size=16,16 --axis=y --lanes=4 --compact --explain -o /dev/null
kernel void along_x(global float *a, int n) {
  // FORCED: lanes from dimension 1
  // FORCED: line [[@LINE+1]]: load from a: gathered
  a[get_global_id(1) * n + get_global_id(0)] *= 2;
}

// Sub-groups show the kernel the order of its work-items.
// RUN(X): --kernel=sub_groups --local-size=16,16 --axis=y --compact --explain -o /dev/null
kernel void sub_groups(global float *a, int n) {
  a[get_global_id(0) * n + get_global_id(1)] = get_sub_group_local_id();
}

// A row that is reflected at the border is still far from the next.
// RUN(X) on AVX512 AVX2: --kernel=reflected --local-size=16,16 --compact --explain -o /dev/null
// RUN(ROWS): --kernel=reflected --local-size=16,16 --axis=y --lanes=8 --compact --explain -o /dev/null
kernel void reflected(global const float *in, global float *out, int n, int reach) {
  float sum = 0;
  for (int dy = -reach; dy <= reach; dy++) {
    int y = get_global_id(1) + dy;
    y = y < 0 ? -y - 1 : y;
    for (int dx = -reach; dx <= reach; dx++) {
      int x = get_global_id(0) + dx;
      // ROWS: line [[@LINE+1]]: load from in: gathered{{$}}
      sum += in[y * n + (x < 0 ? -x - 1 : x)];
    }
  }
  out[get_global_id(1) * n + get_global_id(0)] = sum;
}
