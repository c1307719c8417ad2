// Lays one RGBA picture over another, and raises the contrast.
kernel void blend_pixels(global const uchar4 *front, global const uchar4 *back, global uchar4 *out,
                         int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x >= width || y >= height)
    return;
  int4 over = convert_int4(front[y * width + x]), under = convert_int4(back[y * width + x]);
  int4 mixed = (over * over.w + under * (255 - over.w) + 127) / 255;
  out[y * width + x] = convert_uchar4_sat(((mixed * 5) >> 2) - 32);
}
