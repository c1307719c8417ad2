// weir-barriers 1
// rule: A case stored in format 1, with every key and every form of value. Do not change it: each
//   later release must run it.
// basis: specification
// options: -DFACTOR=2
// needs: __OPENCL_C_VERSION__ >= 110
// refusal: CL_SUCCESS
//
// global: 2 2
// local: 2 1
// offset: 0 1
// buffer: int[4] 6..0:-2
// buffer: uint[4] ~7
// buffer: float[4] 0.5*2, 1..2
// expect: 1 1.0 2 0x1p2
// scratch: short[2]
// scalar: char -3
// scalar: int[2] 10 20
// buffer: long[6]
// expect: 21 23 17
//   19 _*2
// buffer: uint[4]
// expect: 0x59320dd7 0xf43c661c 0xbab12a02 0x673e29cb

kernel void test(global const int *in, global const uint *noise, global float *doubled,
                 local short *pair, char shift, int2 both, global long *out, global uint *copy) {
  int x = get_local_id(0), at = (get_global_id(1) - 1) * 2 + x;
  pair[x] = in[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[at] = pair[1 - x] + shift + both.y;
  if (at == 0)
    out[4] = 9;
  doubled[at] *= FACTOR;
  copy[at] = noise[at];
}
