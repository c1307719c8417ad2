// A gather first looks for its lanes in a few whole vectors. Twins that run are under "Windows" in
// tests/kernels/forms.inc.

// RUN(TABLE) on AVX512 AVX2: --kernel=table --lanes=8 --copies=1 --compact --stop-after=vectorise
// TABLE: icmp ule i32 %{{[0-9]+}}, 3968
// TABLE-AVX512: call {{.*}} @llvm.x86.avx512.vpermi2var.d.512(
// TABLE-AVX2-COUNT-4: call {{.*}} @llvm.x86.avx2.permd(
// RUN(NONE) on NEON: --kernel=table --lanes=4 --compact --stop-after=vectorise
kernel void table(global const int *in, constant float *values, global float *out) {
  out[get_global_id(0)] = values[in[get_global_id(0)]];
}

// NONE-NOT: {{vpermi2var|permd|permvar}}

// RUN(NONE): --kernel=anywhere --lanes=16 --compact --stop-after=vectorise
kernel void anywhere(global const int *in, global const float *values, global float *out) {
  out[get_global_id(0)] = values[in[get_global_id(0)]];
}

// A variable is read only up to its end, and needs no gather to fall back on.
// RUN(SIZED): --kernel=sized --lanes=16 --copies=1 --compact --stop-after=vectorise
// SIZED-NOT: masked.gather
// SIZED: @llvm.masked.load.v16i32.p2({{.*}} @weights, <16 x i1> <i1 true, i1 true, i1 true, i1 true, i1 true, i1 false,
// SIZED: permvar
// SIZED-NOT: masked.gather
constant float weights[5] = {1, 4, 6, 3, 2};
kernel void sized(global const int *in, global float *out) {
  out[get_global_id(0)] = weights[in[get_global_id(0)]];
}

// RUN(SPLIT): --kernel=walk --lanes=16 --copies=1 --compact --stop-after=walks
// SPLIT: phi i32 [ 0, %{{.*}} ], [ %{{.*}} ]
// RUN(HOISTED): --kernel=walk --lanes=16 --copies=1 --compact --stop-after=finish
// HOISTED: @llvm.vector.reduce.smin
// HOISTED: phi {{.*}}<16 x float>
// HOISTED: @llvm.x86.avx512.vpermi2var.d.512(
// RUN(BESIDE): --kernel=walk --lanes=16 --copies=1 --compact --emit=asm -o -
// BESIDE-NOT: vgatherq
// BESIDE: vgatherdps
// BESIDE-NOT: vgatherq
kernel void walk(global const float *in, global float *out, int width, int end) {
  float sum = 0;
  for (int i = get_global_id(0) % width; i < end; i += width / 3)
    sum += in[i];
  out[get_global_id(0)] = sum;
}

// The address of this gather does not change in its loop.
// RUN(BESIDE): --kernel=retry --lanes=16 --copies=1 --local-size=64 --compact --emit=asm -o -
kernel void retry(global const int *in, global float *slots) {
  int at = in[get_global_id(0)];
  while (slots[at] < 9)
    slots[get_global_id(0)] += 1;
}

// A strided store starts where its records do, not at its own field.
// RUN(ALIGNED): --kernel=odd_elements --lanes=16 --copies=1 --local-size=64 --compact --stop-after=vectorise
// ALIGNED: @llvm.masked.store.v32i32.p3({{.*}} <32 x i1> <i1 false, i1 true, i1 false, i1 true,
kernel void odd_elements(global int *data) {
  local int t[128];
  t[2 * get_local_id(0) + 1] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = t[data[get_global_id(0)]];
}

// A byte reaches 256 bytes, but 1,024 of words are too many.
// RUN(BYTES): --kernel=by_byte -DT=uchar --lanes=16 --copies=1 --compact --stop-after=vectorise
// BYTES-COUNT-2: call {{.*}} @llvm.x86.avx512.vpermi2var.d.512(
// RUN(NONE): --kernel=by_byte -DT=uint --lanes=16 --compact --stop-after=vectorise
#ifdef T
kernel void by_byte(global const uchar *in, global const T *values, global T *out) {
  out[get_global_id(0)] = values[in[get_global_id(0)]];
}
#endif

// RUN(PIXELS): --kernel=pixels --lanes=16 --copies=1 --compact --stop-after=vectorise
// PIXELS: @llvm.masked.gather.v16i32
kernel void pixels(global const int *in, global const uchar *image, global int *out) {
  uchar3 pixel = vload3(in[get_global_id(0)], image);
  out[get_global_id(0)] = pixel.x * pixel.y + pixel.z;
}

// A clamp hides neither a stride of one nor a long one.
// RUN(GUESSED): --kernel=clamped --local-size=16 --lanes=16 --compact --explain -o /dev/null
kernel void clamped(global const float *in, global float *out, int rows, int last) {
  int x = get_local_id(0);
  for (int y = 0; y < rows; y++) {
    // GUESSED: line [[@LINE+1]]: load from in: gathered, unless
    out[16 * y + x] = in[min(x + y, last)];
    // GUESSED: line [[@LINE+1]]: load from in: gathered{{$}}
    out[16 * y + x] += in[min(18 * x + y, last)];
  }
}

// An index that an unrolled loop has stepped many times is still linear after the barrier.
// RUN(CHAIN): --kernel=chain --local-size=16 --compact --explain -o /dev/null
kernel void chain(global const float *in, global float *out, int pitch, int trips) {
  int at = get_global_id(0);
  float sum = 0;
  for (int trip = 0; trip < trips; trip++) {
#pragma unroll
    for (int i = 0; i < 16; i++, at += pitch)
      // CHAIN: line [[@LINE+1]]: load from in: contiguous
      sum += in[at];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = sum;
}

// A coordinate may fall along the lanes, so its window starts at the lesser of the two ends.
// RUN(ENDS) on AVX512 AVX2: --kernel=slanted --compact --stop-after=vectorise
// ENDS: call i32 @llvm.smin.i32
kernel void slanted(global const float *in, global float *out, float start, float slope) {
  out[get_global_id(0)] = in[(int)(start + slope * get_global_id(0))];
}
