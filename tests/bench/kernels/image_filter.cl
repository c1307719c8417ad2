// A 3 x 3 Gaussian blur of an RGBA image, read through a sampler.
constant sampler_t nearest =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void image_filter(read_only image2d_t in, write_only image2d_t out) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  float4 sum = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      sum += read_imagef(in, nearest, at + (int2)(dx, dy)) * (float)((2 - dx * dx) * (2 - dy * dy));
  write_imagef(out, at, sum / 16);
}
