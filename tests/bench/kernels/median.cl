// The median of each 3 x 3 neighbourhood of a grey picture, with clamped edges.
#define MIDDLE(a, b, c) max(min(a, b), min(max(a, b), c))
kernel void median(global const uchar *in, global uchar *out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1);
  uchar low[3], middle[3], high[3];
  for (int i = 0; i < 3; i++) {
    global const uchar *row = in + clamp(y + i - 1, 0, height - 1) * width;
    uchar a = row[max(x - 1, 0)], b = row[x], c = row[min(x + 1, width - 1)];
    low[i] = min(a, min(b, c));
    middle[i] = MIDDLE(a, b, c);
    high[i] = max(a, max(b, c));
  }
  uchar a = max(low[0], max(low[1], low[2])), c = min(high[0], min(high[1], high[2]));
  uchar b = MIDDLE(middle[0], middle[1], middle[2]);
  out[y * width + x] = MIDDLE(a, b, c);
}
