// weir-barriers 1
// rule: A struct passed to the kernel by value is each work-item's own to change.
// global: 10
// local: 5
// buffer: int[10]
// expect: 3 105 204 303 405 3 105 204 303 405
// scalar: int[3] 1 2 3

typedef struct {
  int slots[3];
} row;

kernel void test(global int *out, row given) {
  int lid = get_local_id(0);
  given.slots[lid % 3] += 100 * lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = given.slots[lid % 3] + given.slots[(lid + 1) % 3];
}
