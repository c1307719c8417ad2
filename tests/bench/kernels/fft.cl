// A 256-point Stockham transform for each group of 128, between two buffers that swap.
#define POINTS 256
kernel void fft(global const float2 *in, global const float2 *twiddles, global float2 *out) {
  local float2 first[POINTS], second[POINTS];
  local float2 *from = first, *to = second;
  int lid = get_local_id(0), base = get_group_id(0) * POINTS;
  from[lid] = in[base + lid];
  from[lid + POINTS / 2] = in[base + lid + POINTS / 2];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int span = 1; span < POINTS; span <<= 1) {
    int k = lid & (span - 1);
    float2 w = twiddles[k * (POINTS / 2 / span)], a = from[lid], b = from[lid + POINTS / 2];
    b = (float2)(b.x * w.x - b.y * w.y, b.x * w.y + b.y * w.x);
    to[2 * lid - k] = a + b;
    to[2 * lid - k + span] = a - b;
    barrier(CLK_LOCAL_MEM_FENCE);
    local float2 *swapped = from;
    from = to;
    to = swapped;
  }
  out[base + lid] = from[lid];
  out[base + lid + POINTS / 2] = from[lid + POINTS / 2];
}
