// How each address varies over the lanes.
// RUN(CHECK): --local-size=64 --lanes=16 --compact --require-simd --explain -o /dev/null
// RUN(LARGE): --local-size=64 --lanes=16 --require-simd --explain -o /dev/null
kernel void shapes(global int *out, global const int *in, local int *t, int n) {
  int l = get_local_id(0), g = get_global_id(0), sum = 0;
  // CHECK: line [[@LINE+1]]: load from in: uniform
  sum += in[get_group_id(0)];
  // CHECK: line [[@LINE+2]]: load from in: contiguous
  // LARGE: line [[@LINE+1]]: load from in: gathered, unless found contiguous at run time
  sum += in[g + n];
  // CHECK: line [[@LINE+1]]: load from in: strided, by 400 bytes
  sum += in[100 * g];
  // CHECK: line [[@LINE+1]]: load from t: contiguous, but permuted
  sum += t[l ^ 3];
  // CHECK: line [[@LINE+1]]: load from t: uniform
  sum += t[l / 16];
  // CHECK: line [[@LINE+1]]: load from t: gathered, unless found contiguous at run time
  sum += t[l ^ n];
  // CHECK: line [[@LINE+1]]: load from in: gathered{{$}}
  sum += in[sum];
  int trips = 0;
  // The counter is uniform inside the loop, and varying after it.
  // CHECK: line [[@LINE+1]]: load from in: uniform
  while (in[trips] < sum)
    trips++;
  // CHECK: line [[@LINE+1]]: load from t: gathered{{$}}
  out[g] = t[trips];
}
