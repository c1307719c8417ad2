// weir-barriers 1
// rule: A struct that a call returns inside a loop, and that a compiler hoists out of it, is one
//   for each work-item and each lane.
// global: 33
// local: 33
// buffer: int[33]
// expect: 6 39 72 100 128 156 189 222 250 278 306 339 372 400 428 456 489 522 550 578 606 639 672
//   700 728 756 789 822 850 878 906 939 972
// scalar: int 3

typedef struct {
  int slots[5];
} row;

__attribute__((noinline)) row make_row(int first) {
  row made;
  for (int i = 0; i < 5; i++)
    made.slots[i] = first + i;
  return made;
}

kernel void test(global int *out, int trips) {
  int lid = get_local_id(0), sum = 0;
  for (int i = 0; i < trips; i++) {
    row temporary = make_row(10 * lid + i);
    sum += temporary.slots[(lid + i) % 5];
  }
  out[lid] = sum;
}
