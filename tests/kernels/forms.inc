/* Kernels that each take the vectoriser down one of its paths. They are written in what C and
 * OpenCL C share, so the host's compiler gives the expected result.
 *
 * FORM(name, before, after) runs `before`, a barrier, and `after`. FLAT(name, body) has no barrier
 * and no local memory. LOOP(name, before, (header), body) runs `before`, and then a `for` loop of a
 * barrier and `body`. ALONE(name, body) runs in groups of one.
 *
 * There are `total` work-items in groups of `size`, with ids `g` and `l`. `in` and `out` have 16
 * words for each work-item, and unreadable pages on both sides. The local array `t` has 4 words for
 * each. `one` and `five` are known only at run time. */

/* Addresses whose first lanes are inactive, and have wrapped round. */
FLAT(unsigned_index_below_zero, if (g > 0) out[g] = in[g - 1];)
FLAT(offset_cancelled_in_64_bits,
  uint far = 0x7ffffffdu + five;
  if (g >= 2 * one) out[g] = in[(ulong)(g + far - 2 * one) - far];)
FLAT(narrow_index_wraps_mid_vector, out[g] = in[(uchar)(g + 250 * one) % total];)
FLAT(promise_moved_out_of_a_branch,
  int i = (int)(l + 3 + five), below = 0;
  if ((i & 8) == 0) {
    int eight = (int)(size / (size / 8));
    below = i + eight < (int)(7 + five);
  }
  out[g] = (uint)below;)
FLAT(window_on_the_id, if (l - five < 16) out[g] = in[l - five + 16 * (g / size)] - l;)
FLAT(last_words_of_the_buffer,
  if (g < total - 1) out[16 * total - total + g + 1] = in[16 * total - total + g + 1];)

/* Known patterns. */
FLAT(reversed, out[total - 1 - g] = in[16 * total - 1 - g] + g;)
FLAT(reversed_under_a_mask, if (in[g] & 1) out[total - 1 - g] = in[total - g];)
FLAT(short_stride_to_the_end, out[2 * g] = in[16 * total - 1 - 3 * (total - 1) + 3 * g];)
FLAT(long_stride, out[16 * g + 15] = in[16 * g + 15] ^ in[16 * g + 1];)
FORM(butterfly,
  t[l] = in[g];
  t[l + size] = t[l + 2 * size] = t[l + 3 * size] = l;,
  out[g] = t[(l ^ 1) + size] + (size > 8 ? t[l ^ 6] : 0);)
FORM(pairs_stored_apart,
  t[2 * l - (l & 1)] = in[g];
  t[2 * l - (l & 1) + 2] = g;,
  out[g] = t[2 * l - (l & 1)] - t[2 * l - (l & 1) + 2];)
FORM(shared_elements_under_a_mask, t[l] = in[g];, if (in[g] & 2) out[g] = t[l / 4] + in[l / 2];)
FORM(neighbour_round_the_group, t[l] = in[g];, out[g] = t[(l + five) % size];)

/* Tests at run time. */
FLAT(coordinates_that_rise_and_fall,
  float slope = (float)(int)(g / 32 % 3) - 1.25f * one;
  out[g] = in[(int)(2.0f * total + slope * g)];
  if (in[g] & 1) out[g + total] = in[(int)(total - 1.0f * one * g) - 1];)
FLAT(run_time_stride, out[g * one] = in[g * five] + in[g * one];)
FLAT(run_time_butterfly, out[g] = in[g ^ five] + in[g ^ (8 * one)];)
FLAT(row_and_column_by_division, uint w = 8 * five; out[g] = in[g / w * (w + 1) + g % w];)
FLAT(signed_division_of_ids,
  int i = (int)g - 20;
  out[g] = (uint)(i / (int)(8 * five) + i % -(int)one + i % 64);)
FLAT(division_by_a_shared_divisor,
  for (uint k = 0; k < 8; k++) {
    uint d = in[k] >> 3 * k | one, near = (0xffffffffu / d - g) * d - g % 2;
    out[k * total + g] = near / d + 3 * (near % d);
    out[(k + 8) * total + g] = (uint)((int)near / -(int)(d + 1)) + (uint)((int)(near | 0x80000000u) / (int)one);
  })
FLAT(clamped, int i = (int)g - 3; out[g] = in[i < 0 ? 0 : i > (int)total - 9 ? 0 : i];)

/* Windows. */
FLAT(window_at_the_last_page,
  uint i = 15 * total + g + five, last = 16 * total - 1;
  out[g] = in[i < last ? i : last];)
FLAT(window_of_bytes_at_the_last_page,
  uint i = 63 * total + g + five, last = 64 * total - 1;
  out[g] = ((global const uchar *)in)[i < last ? i : last];)
FLAT(window_whose_first_lanes_are_far_outside,
  uint i = g % (3 * five) < 2 ? 0x10000000u + g : g;
  if (i < total) out[g] = in[i];)
FLAT(two_runs_up_to_the_last_word,
  uint w = 2 * five + one, k = total - 1 - g;
  out[g] = in[16 * total - 1 - (k / w * 9 * w + k % w)];)
FLAT(two_runs_from_the_first_word, out[g] = in[g / 2 + (g & 1) * total * five];)
FLAT(two_runs_under_a_mask,
  uint i = g % (4 * five) < 17 ? g : g + 0x10000000u;
  if (i < total) out[g] = in[i] + in[i + one];)
FLAT(walks_from_their_own_starts,
  uint sum = 0;
  for (uint i = g % (five + 2); i < 9 + (in[g] & 3); i += one) sum = 3 * sum + in[16 * total - 12 + i];
  out[g] = sum;)
FLAT(walks_backwards_to_the_first_word,
  uint sum = 0;
  for (uint i = g % (4 * five) + 1; i > 0; i--) sum = 3 * sum + in[i - 1];
  out[g] = sum;)
FORM(small_table, t[l] = in[g];, out[g] = t[in[g] % 16] + t[in[g] % (l < 64 ? 8 : size)];)
FORM(small_table_of_bytes_under_a_mask,
  t[l] = in[g];,
  if (in[g] & 4) out[g] = t[in[g] % 64 / 4] >> 8 * (in[g] % 4) & 255;)
FLAT(table_of_256_bytes_at_the_last_page,
  global const uchar *table = (global const uchar *)(in + 16 * total) - 256;
  out[g] = table[(uchar)in[g]] + 256 * (table + 128)[in[g] & 127];)
FLAT(tables_in_variables,
  constant uint five_words[5] = {3, 1, 4, 15, 9};
  constant uchar rows[2][6] = {{2, 7, 1, 8, 28, 18}, {45, 90, 4, 5, 23, 53}};
  constant uint long_table[40] = {5, [17] = 6, [33] = 7, [39] = 8};
  out[g] = five_words[in[g] % 5] + 99 * rows[one][in[g] % 6];
  if (in[g] % 64 < 40) out[total + g] = long_table[in[g] % 64];)
FLAT(pixels_from_both_ends_of_the_buffer,
  uint at = in[g] & 1 ? 3 * (in[g] % 4) : 64 * total - 3 - 3 * (in[g] / 2 % 4);
  global const uchar *p = (global const uchar *)in + at;
  out[g] = p[0] + 256u * p[1] + 65536u * p[2];)
FLAT(gather_and_scatter_of_few_lanes,
  if (in[g] % 13 == 0) out[16 * g + in[g] % 16] = in[in[g] % (16 * total)];)
FORM(last_field_of_each_record,
  t[4 * l + 3] = in[g];
  t[4 * l] = t[4 * l + 1] = t[4 * l + 2] = l;,
  t[4 * l + 3] += t[4 * l + 1];
  out[g] = t[4 * l + 3] - t[4 * l + 2];)

/* Atomics. */
FLAT(histogram, atomic_add(&out[in[g] % 7], 1); atomic_sub(&out[7], g);)
FLAT(histogram_larger_than_the_cache,
  for (uint i = 0; i < 16 * five; i++) atomic_add(&out[(in[g] + 77 * i) % (16 * total)], in[g] & i);)
FORM(sums_read_after_a_barrier,
  atomic_add(&out[4 * (g - l) + in[g] % 8], g);,
  out[4 * (g - l) + size + l] = out[4 * (g - l) + l % 8];)
FLAT(updates_that_mostly_change_nothing,
  atomic_or(&out[in[g] % 5], in[g] & 3 ? 0 : 1u << g % 32);
  atomic_max(&out[5 + in[g] % 5], ~in[g] | 0xfffffff0u);
  atomic_min(&out[10 + in[g] % 5], in[g]);)

/* Records. */
FLAT(pairs, out[2 * g] = in[2 * g + 1]; out[2 * g + 1] = 7;)
FLAT(triples_under_a_mask,
  uint a = in[3 * g], b = in[3 * g + 1], c = in[3 * g + 2];
  if (a & 1) {
    out[3 * g] = b;
    out[3 * g + 1] = c;
    out[3 * g + 2] = a;
  })
FLAT(gathered_records,
  uint at = 4 * (in[g] % (4 * total));
  if (at & 4) out[g] = in[at] + 3 * in[at + 1] - in[at + 3];)
FLAT(bytes_of_a_pixel,
  global const uchar *p = (global const uchar *)in + 3 * g;
  uchar r = p[0], b = p[2];
  global uchar *q = (global uchar *)out + 4 * g;
  if (r > 40) {
    q[0] = b;
    q[1] = r;
  })
FLAT(store_between_loads,
  out[2 * g + 1] = in[g];
  uint a = out[2 * g];
  out[2 * g + 1] += a;
  out[2 * g] = out[2 * g + 1] + 1;)
FLAT(stores_with_a_gap, out[4 * g] = g; out[4 * g + 2] = five;)
FLAT(stencil, out[g] = in[g] + in[g + 1] + in[g + 2];)
FLAT(whole_vectors,
  uint4 sum = ((global const uint4 *)in)[g];
  for (uint i = 1; i < 4 * one; i++) sum += ((global const uint4 *)in)[i * total + g];
  if (g != five) ((global uint4 *)out)[g] = sum;)

/* Loops. */
FLAT(grid_stride,
  uint sum = 0;
  for (uint i = g; i < 16 * total - five; i += total) sum = 3 * sum + in[i];
  out[g] = sum;)
FLAT(counting_down,
  int i = (int)(g + 4 * total);
  for (; i >= (int)five; i -= (int)total) out[i] = in[i];
  out[15 * total + g] = (uint)i;)
FLAT(stride_loop_near_overflow,
  uint trips = 0;
  for (uint i = 0xfffffff0u + g % 64; i >= five; i += 8 * one) if (++trips == 9) break;
  out[g] = trips;)
FLAT(walk_along_a_row,
  uint sum = 0;
  for (uint k = 0; k < 3 * five; k++) sum = 5 * sum + in[g * (3 * five + 1) + 1 + k];
  out[g] = sum;)
FLAT(walk_back_along_a_row,
  for (int k = (int)(3 * five); k >= (int)one; k--) out[16 * g + k] = in[16 * g + k] + k;)
FLAT(recurrence_along_a_row,
  for (int k = 1; k < (int)(3 * five); k++) out[16 * (int)g + k] = 3 * out[16 * (int)g + k - 1] + in[16 * (int)g + k];)
FLAT(walk_down_a_column,
  uint sum = 0;
  for (uint k = 0; k < 3 * five; k++) sum = 5 * sum + in[k * total + g];
  out[g] = sum;)
FLAT(walk_of_uneven_length,
  uint sum = 0;
  for (uint k = 0, n = in[g] % 16; k < n; k++) sum = 5 * sum + in[16 * g + k];
  out[g] = sum;)
FLAT(sum_in_memory, for (uint j = 0; j < 3 * five; j++) out[g] += in[j];)
FLAT(masks_across_blocks,
  uint v = in[g];
  for (uint i = 0; i < 3 * five && v > 9; i++) {
    if (v & 1 && i != l) out[i * total + g] = v;
    v >>= 1 + v % 4;
  })
FLAT(data_dependent_trips,
  uint v = in[g] % 50 + 1, steps = 0;
  for (; v != 1; steps++) v = v & 1 ? 3 * v + 1 : v / 2;
  out[g] = steps;)
FLAT(more_sums_than_registers,
  uint sums[48] = {0}, k = 0;
  do {
    uint x = in[k * total + g];
    _Pragma("GCC unroll 48") for (uint i = 0; i < 48; i++) sums[i] = 3 * sums[i] + (x ^ in[k + i]);
  } while (++k < five + g % 3);
  _Pragma("GCC unroll 16") for (uint i = 0; i < 16; i++)
    out[i * total + g] = sums[i] + k * sums[i + 16] - sums[i + 32];)
FLAT(triangle,
  for (uint i = 0; i < 16; i++)
    for (uint j = 0; j < i; j++) out[16 * g + i] -= out[16 * g + j] * in[16 * j + i];)

FLAT(two_exits_with_values,
  uint i = 0, found = 7;
  for (; i < in[g] % 9; i++)
    if (in[i * total + g] % 5 == 0) { found = i * g; break; }
  out[g] = 16 * found + i;)
FLAT(long_trips_through_indices,
  uint s = g;
  for (uint i = l; i < 16 * total; i += size) {
    uint v = out[8 * total + (in[i] & 63)] + in[in[i] % total];
    _Pragma("GCC unroll 32") for (uint k = 0; k < 32; k++) s = (s ^ s >> 7) * v + k;
  }
  out[g] = s;)
FLAT(records_that_fill_a_word,
  global const uchar *from = (global const uchar *)(in + g);
  global uchar *to = (global uchar *)(out + g);
  uchar a = from[0], b = from[1], c = from[2], d = from[3];
  to[0] = d + 1, to[1] = a * b, to[2] = c >> 1, to[3] = (signed char)b / 3;)
FLAT(records_copied_through_an_index,
  global const uint *from = in + 6 * (in[g] % total);
  uint a = from[0], b = from[1], c = from[2], d = from[3], e = from[4], f = from[5];
  global uint *to = out + 4 * (total - 1 - g) * one;
  to[0] = a, to[1] = b, to[2] = c, to[3] = d;
  to = out + 4 * total + 4 * g * one;
  to[0] = b, to[1] = a, to[2] = f, to[3] = e;)

/* Lanes from trips. MIX is worth a vector. */
ALONE(trips_up_to_the_end,
  uint s = 0, i = 16 * total - g % 70;
  for (; i < 16 * total; i++) s = 3 * s + MIX(in[i]);
  out[g] = s + i;)
ALONE(trips_down_to_the_start,
  uint s = 0, last = 1;
  for (int i = g % 70; i >= 0; i--) last = MIX(in[i]), s = 3 * s + last;
  out[g] = s, out[total + g] = last;)
ALONE(counters_that_wrap_round_at_two_widths,
  if (!g) for (int i = 0; i < 100 * (int)five; i++) out[(i + five) & 1023] = in[i & 15];)
ALONE(counter_that_is_masked_on_its_way_round,
  if (!g) for (int i = 0, j = 0; i < 100 * (int)five; i++, j = (j + 1) & 15)
    out[(i + five) & 1023] = in[j];)
ALONE(word_counter_beside_a_long_one,
  ulong first = 0 - five, last = 0x1000000c3UL + ((ulong)in[0] << 32 | in[1]) * (one - 1);
  if (!g) for (ulong i = first; i <= last; i++) {
    uint u = (uint)i;
    out[i - first] = u < 20 * five ? in[u] : 7;
  })
ALONE(counters_masked_at_two_widths_on_their_way_round,
  ulong j = 0 - five, k = j;
  if (!g) for (int i = 0; i < 40 * (int)five; i++) {
    out[i] = (uint)((3 * j + k) >> 16);
    j = (j & 0xffffffffffUL) + 1;
    k = (k & 0xffffffffUL) + 1;
  })
ALONE(trips_that_wrap_round,
  uint s = 0;
  for (uint i = -five * (g % 9); i != 3 * five; i += five) s = 3 * s + MIX(in[i % 256]);
  out[g] = s;)
ALONE(idle_trips,
  uint s = 0, count = 0;
  for (uint i = 0; i < 64; i++)
    if (in[i + g] % 64 <= g % 64) s = 3 * s + MIX(in[i + 2 * g]), count++;
  out[g] = s + count;)
ALONE(idle_trips_that_would_fault,
  uint s = 0;
  for (uint i = 0; i < g; i++)
    if (in[i] % 3 == 0) s = 3 * s + MIX(in[i + in[i] % 3 * 4096]);
  out[g] = s;)
ALONE(idle_trips_with_an_effect,
  uint s = 0, bits = in[g];
  for (uint i = 0; i < 40; i++, bits = bits >> 1 | bits << 31)
    if (in[i + g] & 1) s = 3 * s + (MIX(in[i]) ^ bits);
  out[g] = s;)
ALONE(trips_that_store_beside_their_loads,
  for (uint i = 0; i < 3 * 48; i++) t[i] = in[i + g];
  for (uint i = 0; i < 48; i++) t[3 * i + 1] += MIX(t[3 * i]) + t[3 * i + 2];
  out[g] = t[3 * (g % 48) + 1] + t[142];)
ALONE(trips_that_store_for_later_ones,
  for (uint i = 0; i < 96; i++) t[i] = in[i + g];
  for (uint i = 0; i < 64; i++) t[i + 3] = MIX(t[i]) + MIX(in[i]);
  for (uint i = 0; i < 64; i++) t[i + five] += MIX(t[i]) + MIX(in[i + 1]);
  out[g] = t[g % 96] + t[68];)
ALONE(trips_with_long_products,
  ulong s = g;
  for (uint i = 0; i < 100; i++) s = mul_hi(s | 1UL << 63, (ulong)MIX(in[i]) << 33 | 1UL << 63) + MIX(in[i + 1]);
  out[g] = (uint)(s >> 20);)
FORM(trips_of_one_work_item,
  t[l] = in[g];,
  if (l == 0) {
    uint s = 0;
    for (uint i = 0; i < 200; i++) s = 3 * s + MIX(t[i % 16] + in[i]);
    out[g] = s;
  })

/* Barrier loops. */
LOOP(halving, t[l] = in[g];, (uint s = size / 2; s > 0; s /= 2),
  if (l < s) out[g] = t[l] += t[l + s];)
LOOP(doubling, t[l] = in[g];, (uint s = 1; s < size; s *= 2),
  if (l % (2 * s) == 0 && l + s < size) out[g] = t[l] += t[l + s];)
LOOP(halving_from_a_run_time_count, t[l] = in[g];, (uint s = size / 2 * one; s > 0; s /= 2),
  if (l < s) out[g] = t[l] += t[l + s];)
LOOP(counting, t[l] = in[g];, (uint s = 0; s < size; s++), out[g] = 3 * out[g] + t[s];)

/* Id tests as bounds. */
FORM(first_few, t[l] = in[g];, if (l < five) out[g] = t[size - 1 - l];)
FORM(all_but_the_first_few, t[l] = in[g];, if (l >= 4 * five) out[g] = t[l - 4 * five];)
FORM(only_one, t[l] = in[g];, if (l == 8 * five) out[g] = t[0];)
FORM(both_ends, t[l] = in[g];, if (l - five > size - 2 * five) out[g] = t[l];)
FORM(every_eighth, t[l] = in[g];, if ((l + five) % 8 == 3) out[g] = t[l] + t[l - 1];)
FORM(every_sixteenth_of_the_range, t[l] = in[g];, if (g % 16 == 15 && l < 20 * five) out[g] = t[l];)
FLAT(every_eighth_from_data, if ((g - one) % 8 == 0) out[g] = in[in[g] % total] + in[5 * g];)
FORM(clamp_behind_a_test,
  t[l] = in[g];,
  uint v = 1;
  if (l < 8 * five) v = t[l + 1 < 7 * five && l + 1 < size ? l + 1 : 0] + in[l < 6 * five ? l : 6 * five];
  out[g] = v;)
FLAT(uniform_parts_of_a_test,
  if (one && in[g] & 1 && five < 6 && g > 2) out[g] = 1;
  if (!one || in[g] & 2 || five > 5) out[total + g] = 2;
  if (in[g] & 4 && five > 5) out[2 * total + g] = 3;)

/* Private memory. */
FLAT(private_array_that_bounds_its_loops,
  uint a[8] = {0}, n = 1 + g % 8;
  for (uint i = 0; i < n; i++) a[i] = in[i * total + g];
  for (uint k = 0; k < five; k++)
    for (uint i = 0; i < n; i++) a[i] = 3 * a[i] + k;
  a[in[g] % n] ^= g;
  out[g] = a[n - 1] + 5 * a[0];)
FLAT(private_array_whose_loop_goes_past_it,
  uint a[6] = {0}, s = 0, i = 0;
  for (; i < 2 * five; i++)
    if (i < five + g % 2) a[i] = in[i * total + g], s += a[i];
    else s++;
  for (i = 0; i < 4 * five; i++) {
    if (i > g % 6) break;
    s = 3 * s + a[i];
  }
  out[g] = s + i;)
FLAT(private_array_of_three,
  uint a[3] = {in[g], g, 7};
  for (uint k = 0; k < five; k++) a[a[k % 3] % 3] += k + in[k];
  out[g] = a[0] + 3 * a[1] + 5 * a[2];)
FLAT(private_array_behind_a_chosen_pointer,
  uint a[4] = {1, 2, 3, 4}, b[4] = {5, 6, 7, 8};
  (in[g] & 1 ? a : b)[g % 4] = g;
  out[g] = a[one] + 9 * b[five % 4];)
FLAT(private_array_of_mixed_widths,
  uint a[4] = {1, 2, 3, 4};
  ((uchar *)a)[in[g] % 16] = (uchar)g;
  out[g] = a[g % 4] + a[one];)

/* Arithmetic with a wide form of its own. */
FLAT(high_products,
  ulong x = (ulong)in[g] << 32 | in[g + total], y = ~(ulong)in[g + 1] * 0x9e3779b97f4a7c15UL;
  ulong high = (ulong)((__uint128_t)x * y >> 64);
  if (g % five) high ^= (ulong)((__uint128_t)y * 0xd2e7470ee14c6c93UL >> 64);
  out[g] = (uint)high;
  out[g + total] = (uint)(high >> 32);)
