// weir-barriers 1
// rule: A loop with barriers may be entered in the middle by goto.
// global: 22
// local: 11
// buffer: int[22]
// expect: 1448..1480:8 1400..1440:8 640..680:8 600..632:8
// scalar: int 3

// Gives each work-item the value of the next.
#define PASS_ON(value)                                                                             \
  do {                                                                                             \
    ring[lid] = value;                                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    value = ring[(lid + 1) % get_local_size(0)];                                                   \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
  } while (0)

kernel void test(global int *out, int trips) {
  local int ring[11];
  int lid = get_local_id(0), value = lid;
  if (get_group_id(0) == 1)
    goto middle;
top:
  PASS_ON(value);
  value += 100;
middle:
  PASS_ON(value);
  value *= 2;
  if (--trips > 0)
    goto top;
  out[get_global_id(0)] = value;
}
