// weir-barriers 1
// rule: An integer division by zero gives some value, with no trap and no effect on the code round
//   it.
// global: 8
// local: 8
// buffer: int[8] 0 2 0 5 1 0 4 0
// buffer: int[8]
// expect: _ 50 _ 20 100 _ 25 _
// buffer: int[8]
// expect: 1 2 1 2 2 1 2 1

kernel void test(global const int *divisors, global int *quotients, global int *ways) {
  int lid = get_local_id(0), divisor = divisors[lid];
  quotients[lid] = 100 / divisor + 100u % divisor;
  barrier(CLK_LOCAL_MEM_FENCE);
  ways[lid] = divisor == 0 ? 1 : 2;
}
