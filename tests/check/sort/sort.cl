#line 2 "sort.cl"
/* One pass of a radix sort. See sort.c for the comments that start with a number. */
#define WRONG(number) (mistake == number)
#define DIGITS 16
#define ITEMS 64

uint digit_of(uint key, int pass, int mistake) {
  uint weight = WRONG(1) ? DIGITS * pass : 1 << 4 * pass;
  return key / weight & (WRONG(2) ? 31 : 15); // 1 arithmetic: A digit's weight starts at 0
}

kernel void count(int mistake, global const uint *keys, int length, int pass, global uint *counts) {
  int gid = get_global_id(0), lid = get_local_id(0);
  local uint own[DIGITS];
  if (lid < DIGITS && !WRONG(3))
    own[lid] = 0; // 4 race: No barrier after the histogram is cleared
  if (!WRONG(4))
    barrier(CLK_LOCAL_MEM_FENCE);
  if (gid < length || WRONG(5)) {
    // 5 bounds: No guard for the rounded-up range
    // 16 uninit: The upload counts elements for bytes
    // 17 access: A buffer that is read back in is write-only
    // 18 access: The keys are still mapped
    uint key = keys[gid];
    uint digit = digit_of(key, pass, mistake);
    if (WRONG(6))
      own[digit]++; // 6 race: A plain increment for an atomic one
    else
      // 2 bounds: A digit's mask is too wide
      // 3 uninit: The histogram is not cleared
      atomic_inc(&own[digit]);
  }
  barrier(WRONG(7) ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE);
  if (lid < DIGITS)
    // 7 race: A barrier fences the wrong memory
    // 19 bounds: The buffer of counts lacks a group
    counts[lid * get_num_groups(0) + get_group_id(0)] = own[lid];
}

/* One group, with four counts for each work-item. */
kernel void scan(int mistake, global const uint *counts, global uint *starts) {
  int lid = get_local_id(0), side = 0;
  local uint all[4 * ITEMS], sums[2][ITEMS];
  event_t copied = async_work_group_copy(all, counts, 4 * ITEMS, 0);
  if (!WRONG(8))
    wait_group_events(1, &copied);
  uint sum;
  if (!WRONG(9))
    sum = 0;
  for (int i = 0; i < 4; i++)
    // 8 race: An async copy is read before its wait
    // 9 uninit: A private sum does not start at 0
    sum += all[4 * lid + i];
  if (WRONG(8))
    wait_group_events(1, &copied);
  sums[0][lid] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int step = 1; step < ITEMS; step *= 2) {
    uint total = sums[side][lid];
    if (lid >= step || (WRONG(10) && side))
      // 10 bounds: An index leaves its row of a double buffer
      // 11 race: The scan runs in place
      total += sums[side][lid - step];
    side = WRONG(11) ? side : !side;
    sums[side][lid] = total;
    if (lid >= step || !WRONG(12))
      barrier(CLK_LOCAL_MEM_FENCE); // 12 barrier: A barrier stands in a divergent branch
  }
  uint4 own = vload4(lid, all);
  uint4 before = sums[side][lid] - sum + (uint4)(0, own.x, own.x + own.y, sum - own.w);
  *(global uint4 *)(starts + (WRONG(13) ? lid : 4 * lid)) = before; // 13 access: A vector is misaligned
}

kernel void scatter(int mistake, global const uint *keys, int length, int pass,
                    global const uint *starts, global uint *sorted, local uint *digits) {
  int gid = get_global_id(0), lid = get_local_id(0);
  if (WRONG(14) && gid >= length)
    return;
  uint key = gid < length ? keys[gid] : 0; // 20 race: The sort runs in place
  uint digit = digit_of(key, pass, mistake);
  digits[lid] = digit; // 21 bounds: Local memory is sized in elements for bytes
  if (!WRONG(15))
    barrier(CLK_LOCAL_MEM_FENCE); // 14 barrier: A work-item returns before a barrier
  uint place = starts[digit * get_num_groups(0) + get_group_id(0)];
  for (int other = 0; other < lid; other++)
    place += digits[other] == digit; // 15 race: No barrier before the ranks are counted
  if (gid < length)
    sorted[place] = key; // 22 access: A buffer that is written back to is read-only
}
