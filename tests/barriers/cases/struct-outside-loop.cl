// weir-barriers 1
// rule: A struct declared outside a loop with a barrier is one for each work-item.
// global: 18
// local: 18
// buffer: int[18]
// expect: 6..176:10
// scalar: int 4

typedef struct {
  char tag;
  long product;
  short slots[3];
} scratch;

__attribute__((noinline)) void fill(scratch *s, int lid, int i) {
  s->tag = i % 3;
  s->product = lid * i;
  s->slots[s->tag] = lid + i;
}

kernel void test(global int *out, int trips) {
  int lid = get_local_id(0), sum = 0;
  scratch s;
  for (int i = 0; i < trips; i++) {
    fill(&s, lid, i);
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += s.product + s.slots[s.tag];
  }
  out[lid] = sum;
}
