// weir-barriers 1
// rule: A group's private data may be larger than a thread's stack: here 16 MiB.
// basis: weir
// global: 256
// local: 256
// buffer: int[256]
// expect: 5..515:2
// scalar: int 5

#define WORDS 16384
kernel void test(global int *out, int shift) {
  int lid = get_local_id(0), words[WORDS];
  for (int i = 0; i < WORDS; i += 1 + shift % 5 + (i > 300) * 500)
    words[i] = i + lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = words[lid + shift];
}
