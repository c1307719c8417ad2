/* Takes every half through arithmetic, a private array, a barrier and a divergent loop. */
#pragma OPENCL FP_CONTRACT OFF

kernel void halves(half scale, half4 weights, global half *out) {
  local half tile[32];
  int i = get_global_id(0), me = get_local_id(0);
  half x = as_half((ushort)i), y = as_half((ushort)(i * 40503));
  half steps[5] = {x * scale + weights.w, x / y, fma(x, y, x), sqrt(x), (half)(x * M_PI)};
  tile[me] = steps[i % 5];
  barrier(CLK_LOCAL_MEM_FENCE);
  half z = tile[me ^ 21];
  for (int trip = 0; trip < i % 3 && z < y; trip++)
    z = ceil(z) - convert_half(convert_short_sat(x) * trip);
  out[2 * i] = isnan(steps[0]) ? 0 : steps[0];
  out[2 * i + 1] = isnan(z) ? 0 : z;
}
