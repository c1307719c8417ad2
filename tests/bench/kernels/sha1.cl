// SHA-1's compression of one block for each work-item, with the schedule in a private array.
kernel void sha1(global const uint *blocks, global uint *digests) {
  size_t gid = get_global_id(0);
  uint w[16];
  for (int i = 0; i < 16; i++)
    w[i] = blocks[gid * 16 + i];
  uint a = 0x67452301, b = 0xefcdab89, c = 0x98badcfe, d = 0x10325476, e = 0xc3d2e1f0;
#pragma unroll
  for (int i = 0; i < 80; i++) {
    if (i >= 16)
      w[i & 15] = rotate(w[(i + 13) & 15] ^ w[(i + 8) & 15] ^ w[(i + 2) & 15] ^ w[i & 15], 1u);
    uint mixed = i < 20   ? bitselect(d, c, b) + 0x5a827999
                 : i < 40 ? (b ^ c ^ d) + 0x6ed9eba1
                 : i < 60 ? bitselect(b, c, b ^ d) + 0x8f1bbcdc
                          : (b ^ c ^ d) + 0xca62c1d6;
    uint next = rotate(a, 5u) + mixed + e + w[i & 15];
    e = d;
    d = c;
    c = rotate(b, 30u);
    b = a;
    a = next;
  }
  digests[gid] = a ^ b ^ c ^ d ^ e;
}
