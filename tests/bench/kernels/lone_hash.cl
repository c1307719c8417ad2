// A password search as crackers launch it: groups of one, each trying many candidates.
kernel void lone_hash(global const uint *bases, constant uint *suffixes, global uint *best,
                      int count) {
  uint base = bases[get_global_id(0)], least = UINT_MAX;
  for (int i = 0; i < count; i++) {
    uint a = base, b = suffixes[i];
    for (uint round = 0; round < 12; round++) {
      a = (rotate(a, 24u) + b) ^ round;
      b = rotate(b, 3u) ^ a;
    }
    least = min(least, a);
  }
  best[get_global_id(0)] = least;
}
