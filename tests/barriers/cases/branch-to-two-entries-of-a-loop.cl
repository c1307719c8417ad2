// weir-barriers 1
// rule: A branch within an irreducible loop may lead to either of its entries.
// global: 4
// local: 4
// buffer: int[4]
// expect: 9112 9112 35437 45562

kernel void test(global int *out) {
  int me = get_local_id(0), x = me + 1, trips = 0;
  if (!(me & 1))
    goto second;
first:
  x = x * 3 + 1;
  if (++trips > 6)
    goto end;
  if (x & 4)
    goto first;
second:
  x = x * 5 + 2;
  if (++trips > 6)
    goto end;
  if (x & 8)
    goto second;
  goto first;
end:
  out[me] = x;
}
