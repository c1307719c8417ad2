/* Every kind of argument, under names that C++ or the header itself has taken. */
typedef float real;
typedef struct {
  char tag;
  long weight;
} item;

global int calls = 40;
global int *global counter = &calls;

kernel void template(global long *new, char class, real this, int3 range, item scratch,
                     constant short *errno, local int *first, local long *end) {
  size_t me = get_local_linear_id();
  first[me] = class + this + range.z + scratch.weight;
  end[me] = errno[1] + get_global_id(0) + 100 * get_global_id(1);
  barrier(CLK_LOCAL_MEM_FENCE);
  new[get_global_linear_id()] = first[0] + end[me];
}

kernel void count(global int *out) {
  *out = ++*counter;
}
