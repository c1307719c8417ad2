/* Counts the visits of each work-item, through private and local memory that threads must not
 * share. */
kernel void visit(global int *visits, local int *turned) {
  size_t me = get_local_id(0);
  int kept[5];
  for (int i = 0; i < 5; i++)
    kept[i] = get_global_id(0) + i;
  turned[me] = get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  int other = turned[get_local_size(0) - 1 - me];
  atomic_add(visits + other, kept[other % 5] - other % 5 == get_global_id(0));
}

kernel void add_one(global int *visits) {
  visits[get_global_id(0)]++;
}

static int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

kernel void recurse(global int *values) {
  values[get_global_id(0)] = fibonacci(values[get_global_id(0)]);
}
