// Sub-groups, and the groups that can be made of their parts.
#include "program.h"

namespace extension = sycl::ext::oneapi::experimental;

// Runs `compute(sub-group, global id)` in groups of 64. The expected value is a function of the
// first id of the sub-group, and of the lane.
template <int Size, typename Compute, typename Expect>
static void check(sycl::queue &queue, Compute compute, Expect expect, int line = __builtin_LINE()) {
  Shared<int> memory(queue, 128);
  int *out = memory;
  queue.parallel_for(sycl::nd_range<1>(128, 64),
                     [=](sycl::nd_item<1> item) [[sycl::reqd_sub_group_size(Size)]] {
                       int i = static_cast<int>(item.get_global_id(0));
                       out[i] = static_cast<int>(compute(item.get_sub_group(), i));
                     });
  queue.wait();
  for (int i = 0; i < 128; i++)
    same(out[i], expect(i / Size * Size, i % Size), line);
}

template <int Size> static void check_size(sycl::queue &queue) {
  check<Size>(
      queue,
      [](sycl::sub_group group, int) {
        return group.get_local_linear_range() * 10000 + group.get_group_linear_id() * 100 +
               group.get_local_linear_id();
      },
      [](int first, int lane) { return Size * 10000 + first % 64 / Size * 100 + lane; });
}

PROGRAM(required_sizes) {
  check_size<8>(queue);
  check_size<16>(queue);
  check_size<32>(queue);
}

PROGRAM(shuffles) {
  check<16>(
      queue,
      [](sycl::sub_group group, int i) {
        int left = sycl::shift_group_left(group, i, 3);
        double right = sycl::shift_group_right(group, 0.5 * i, 2);
        return i % 16 < 8 ? left : static_cast<int>(2 * right);
      },
      [](int first, int lane) { return first + (lane < 8 ? lane + 3 : lane - 2); });
  check<8>(
      queue,
      [](sycl::sub_group group, int i) {
        sycl::short2 pair = sycl::select_from_group(group, sycl::short2(i, -1), i * 3 % 8);
        return pair.x() * pair.y() * 1000 + sycl::permute_group_by_xor(group, char(i), 5);
      },
      [](int first, int lane) { return -1000 * (first + lane * 3 % 8) + first + (lane ^ 5); });
}

PROGRAM(folds) {
  check<16>(
      queue,
      [](sycl::sub_group group, int i) {
        return sycl::reduce_over_group(group, static_cast<float>(i), sycl::maximum<float>()) +
               1000 * sycl::exclusive_scan_over_group(group, i % 16, sycl::plus<int>());
      },
      [](int first, int lane) { return first + 15 + 500 * lane * (lane - 1); });
  check<8>(
      queue,
      [](sycl::sub_group group, int i) {
        return sycl::inclusive_scan_over_group(group, 2, sycl::multiplies<int>()) +
               1000 * sycl::group_broadcast(group, i, 5) +
               (sycl::any_of_group(group, i == 20) ? 1000000 : 0);
      },
      [](int first, int lane) {
        return (2 << lane) + 1000 * (first + 5) + (first == 16 ? 1000000 : 0);
      });
}

PROGRAM(ballots) {
  check<32>(
      queue,
      [](sycl::sub_group group, int i) {
        auto mask = sycl::ext::oneapi::group_ballot(group, i % 4 == 1 && i % 32 > 4);
        return mask.count() * 10000 + mask.find_low()[0] * 100 + mask.find_high()[0];
      },
      [](int, int) { return 70529; });
}

PROGRAM(barrier_of_a_sub_group) {
  Shared<int> memory(queue, 128);
  int *box = memory;
  check<16>(
      queue,
      [=](sycl::sub_group group, int i) {
        box[i] = i;
        for (int trip = 0; trip < i / 16; trip++) {
          sycl::group_barrier(group);
          int next = box[i / 16 * 16 + (i + 1) % 16];
          sycl::group_barrier(group);
          box[i] = next;
        }
        return box[i];
      },
      [](int first, int lane) { return first + (lane + first / 16) % 16; });
}

PROGRAM(parts_of_a_sub_group) {
  check<16>(
      queue,
      [](sycl::sub_group group, int i) {
        auto four = extension::get_fixed_size_group<4>(group);
        return sycl::reduce_over_group(four, i, sycl::plus<int>());
      },
      [](int first, int lane) { return 4 * (first + lane / 4 * 4) + 6; });
  check<16>(
      queue,
      [](sycl::sub_group group, int i) {
        auto side = extension::get_ballot_group(group, i % 16 < 5);
        return 100 * sycl::reduce_over_group(side, 1, sycl::plus<int>()) +
               side.get_local_linear_id();
      },
      [](int, int lane) { return lane < 5 ? 500 + lane : 1100 + lane - 5; });
  check<8>(
      queue,
      [](sycl::sub_group group, int i) {
        if (i % 2)
          return -1;
        return sycl::inclusive_scan_over_group(extension::get_tangle_group(group), 3,
                                               sycl::plus<int>());
      },
      [](int, int lane) { return lane % 2 ? -1 : 3 * (lane / 2 + 1); });
}

PROGRAM(block_loads) {
  Shared<int> memory(queue, 256, scattered);
  int *in = memory;
  check<16>(
      queue,
      [=](sycl::sub_group group, int i) {
        sycl::int2 pair;
        extension::group_load(group, &in[i / 16 * 32], pair,
                              extension::properties(extension::data_placement_striped,
                                                    extension::contiguous_memory,
                                                    extension::full_group));
        return pair.x() * 1000 + pair.y();
      },
      [=](int first, int lane) { return in[2 * first + lane] * 1000 + in[2 * first + 16 + lane]; });
}
