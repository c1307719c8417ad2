/* A photo is developed, sharpened, equalised and outlined. Groups are of 16 x 8. */

constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t linear =
    CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
constant float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

#define HERE ((int2)(get_global_id(0), get_global_id(1)))
#define INDEX (get_global_id(1) * get_global_size(0) + get_global_id(0))
#define ITEM (get_local_id(1) * 16 + get_local_id(0))

kernel void expand(read_only image2d_t in, write_only image2d_t out) {
  write_imagef(out, HERE, powr(read_imagef(in, nearest, HERE), 2.2f));
}

kernel void undistort(read_only image2d_t in, write_only image2d_t out) {
  float2 at = (convert_float2(HERE) + 0.5f) / convert_float2(get_image_dim(out)) - 0.5f;
  write_imagef(out, HERE, read_imagef(in, linear, at * (1 - 0.1f * dot(at, at)) + 0.5f));
}

float4 blur(read_only image2d_t in, int2 step) {
  float4 sum = 0;
  for (int tap = 0; tap < 5; tap++)
    sum += weights[tap] * read_imagef(in, nearest, HERE + (tap - 2) * step);
  return sum;
}

kernel void blur_rows(read_only image2d_t in, write_only image2d_t out) {
  write_imagef(out, HERE, blur(in, (int2)(1, 0)));
}

kernel void blur_columns(read_only image2d_t in, write_only image2d_t out) {
  write_imagef(out, HERE, blur(in, (int2)(0, 1)));
}

kernel void sharpen(read_only image2d_t in, read_only image2d_t blurred, write_only image2d_t out) {
  write_imagef(out, HERE, 2 * read_imagef(in, HERE) - read_imagef(blurred, HERE));
}

kernel void to_grey(read_only image2d_t in, global uchar *grey) {
  grey[INDEX] = convert_uchar_sat(255 * dot(read_imagef(in, HERE).xyz, (float3)(.21f, .72f, .07f)));
}

kernel void count_levels(global const uchar *grey, global int *counts) {
  local int own[256];
  own[ITEM] = own[ITEM + 128] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&own[grey[INDEX]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int level = ITEM; level < 256; level += 128)
    if (own[level])
      atomic_add(&counts[level], own[level]);
}

/* One group. */
kernel void sum_levels(global const int *counts, global int *sums) {
  for (int level = ITEM; level < 256; level += 128) {
    int sum = 0;
    for (int lower = 0; lower <= level; lower++)
      sum += counts[lower];
    sums[level] = sum;
  }
}

kernel void equalise(global const uchar *grey, global const int *sums, global float *even) {
  even[INDEX] = (float)sums[grey[INDEX]] / sums[255];
}

kernel void sobel(global const float *in, global float *edges) {
  local float tile[10][18];
  int2 size = (int2)(get_global_size(0), get_global_size(1));
  int x = get_local_id(0), y = get_local_id(1);
  for (int i = ITEM; i < 10 * 18; i += 128) {
    int2 at = clamp(HERE + (int2)(i % 18 - x - 1, i / 18 - y - 1), (int2)0, size - 1);
    tile[i / 18][i % 18] = in[at.y * size.x + at.x];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  float2 slope = 0;
  for (int i = 0; i < 3; i++)
    slope += (i == 1 ? 2 : 1) * (float2)(tile[y + i][x + 2] - tile[y + i][x],
                                         tile[y + 2][x + i] - tile[y][x + i]);
  edges[INDEX] = length(slope);
}

kernel void outline(read_only image2d_t in, global const float *edges, write_only image2d_t out) {
  write_imagef(out, HERE, edges[INDEX] > 1 ? 0 : read_imagef(in, HERE));
}

kernel void compress(read_only image2d_t in, write_only image2d_t out) {
  write_imagef(out, HERE, powr(fmax(read_imagef(in, HERE), 0), 1 / 2.2f));
}
