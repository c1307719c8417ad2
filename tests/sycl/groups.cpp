// Barriers, local memory and the algorithms of work-groups.
#include "program.h"

#include <algorithm>
#include <numeric>
#include <sycl/ext/oneapi/experimental/group_sort.hpp>

PROGRAM(tiled_product) {
  constexpr size_t side = 48, tile = 16;
  Shared<int> left(queue, side * side, scattered), product(queue, side * side);
  Shared<int> right(queue, side * side, [](size_t i) { return scattered(3 * i); });
  int *a = left, *b = right, *c = product;
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int, 2> a_tile({tile, tile}, handler), b_tile({tile, tile}, handler);
    handler.parallel_for(sycl::nd_range<2>({side, side}, {tile, tile}), [=](sycl::nd_item<2> item) {
      size_t y = item.get_local_id(0), x = item.get_local_id(1);
      int sum = 0;
      for (size_t start = 0; start < side; start += tile) {
        a_tile[y][x] = a[item.get_global_id(0) * side + start + x];
        b_tile[y][x] = b[(start + y) * side + item.get_global_id(1)];
        sycl::group_barrier(item.get_group());
        for (size_t k = 0; k < tile; k++)
          sum += a_tile[y][k] * b_tile[k][x];
        sycl::group_barrier(item.get_group());
      }
      c[item.get_global_linear_id()] = sum;
    });
  });
  queue.wait();
  for (size_t i = 0; i < side * side; i++) {
    int sum = 0;
    for (size_t k = 0; k < side; k++)
      sum += a[i / side * side + k] * b[k * side + i % side];
    same(c[i], sum);
  }
}

PROGRAM(tree_reduction) {
  Shared<int> values(queue, 1024, scattered), sums(queue, 4);
  int *in = values, *out = sums;
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> part(256, handler);
    handler.parallel_for(sycl::nd_range<1>(1024, 256), [=](sycl::nd_item<1> item) {
      size_t me = item.get_local_id(0);
      part[me] = in[item.get_global_id(0)];
      for (size_t reach = item.get_local_range(0) / 2; reach > 0; reach /= 2) {
        item.barrier(sycl::access::fence_space::local_space);
        if (me < reach)
          part[me] += part[me + reach];
      }
      if (item.get_group().leader())
        out[item.get_group(0)] = part[0];
    });
  });
  queue.wait();
  for (size_t group = 0; group < 4; group++)
    same(out[group], std::accumulate(&in[256 * group], &in[256 * (group + 1)], 0));
}

// Its pointer is generic, and is given both local and global memory.
static void bitonic_sort(sycl::group<1> group, int *keys) {
  size_t me = group.get_local_id(0);
  for (size_t run = 2; run <= group.get_local_range(0); run *= 2) {
    for (size_t reach = run / 2; reach > 0; reach /= 2) {
      sycl::group_barrier(group);
      size_t other = me ^ reach;
      if (other > me && (keys[me] > keys[other]) == ((me & run) == 0))
        std::swap(keys[me], keys[other]);
    }
  }
  sycl::group_barrier(group);
}

PROGRAM(sort_in_either_space) {
  Shared<int> memory(queue, 256, scattered);
  int *keys = memory;
  std::vector<int> expected(keys, keys + 256);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> tile(64, handler);
    handler.parallel_for(sycl::nd_range<1>(256, 64), [=](sycl::nd_item<1> item) {
      size_t me = item.get_local_id(0);
      int *own = &keys[64 * item.get_group(0)];
      int *place = item.get_group(0) % 2 ? own : &tile[0];
      place[me] = own[me];
      bitonic_sort(item.get_group(), place);
      own[me] = place[me];
    });
  });
  queue.wait();
  for (int start = 0; start < 256; start += 64)
    std::sort(expected.begin() + start, expected.begin() + start + 64);
  for (size_t i = 0; i < 256; i++)
    same(keys[i], expected[i]);
}

// In groups of 24, which is no whole number of sub-groups.
template <typename T, typename Operation, typename Function>
static void check_folds(sycl::queue &queue, Operation operation, Function item_at) {
  Shared<T> values(queue, 48, item_at), results(queue, 48 * 3);
  T *in = values, *out = results;
  queue.parallel_for(sycl::nd_range<1>(48, 24), [=](sycl::nd_item<1> item) {
    size_t i = item.get_global_id(0);
    out[3 * i] = sycl::exclusive_scan_over_group(item.get_group(), in[i], operation);
    out[3 * i + 1] = sycl::inclusive_scan_over_group(item.get_group(), in[i], operation);
    out[3 * i + 2] = sycl::reduce_over_group(item.get_group(), in[i], operation);
  });
  queue.wait();
  T fold{};
  for (size_t i = 0; i < 48; i++) {
    if (i % 24 > 0)
      same(+out[3 * i], +fold);
    fold = i % 24 > 0 ? operation(fold, in[i]) : in[i];
    same(+out[3 * i + 1], +fold);
    same(+out[3 * i + 2], +out[3 * (i / 24 * 24 + 23) + 1]);
  }
}

PROGRAM(sums_and_extremes) {
  check_folds<int>(queue, sycl::plus<int>(), scattered);
  check_folds<double>(queue, sycl::plus<double>(), scattered);
  check_folds<short>(queue, sycl::minimum<short>(), scattered);
  check_folds<uint64_t>(queue, sycl::maximum<uint64_t>(), scattered);
}

PROGRAM(products_and_bits) {
  check_folds<unsigned>(queue, sycl::multiplies<unsigned>(), [](size_t i) { return 2 * i + 3; });
  check_folds<float>(queue, sycl::multiplies<float>(), [](size_t i) { return i % 3 ? 2 : -0.5; });
  check_folds<uint8_t>(queue, sycl::bit_xor<uint8_t>(), scattered);
  check_folds<int64_t>(queue, sycl::bit_or<int64_t>(), [](size_t i) { return 1L << i; });
  check_folds<int>(queue, sycl::bit_and<int>(), [](size_t i) { return ~(1U << i % 31); });
}

PROGRAM(votes_and_broadcasts) {
  struct Pair {
    double real;
    int whole;
  };
  Shared<int> memory(queue, 96 * 2);
  int *out = memory;
  queue.parallel_for(sycl::nd_range<2>({12, 8}, {4, 8}), [=](sycl::nd_item<2> item) {
    sycl::group<2> group = item.get_group();
    int i = static_cast<int>(item.get_global_linear_id());
    out[2 * i] = sycl::any_of_group(group, i == 40) + 2 * sycl::all_of_group(group, i < 50) +
                 4 * sycl::none_of_group(group, i < 33);
    Pair pair = sycl::group_broadcast(group, Pair{0.5 * i, i}, sycl::id(2, 3));
    out[2 * i + 1] = static_cast<int>(2000 * pair.real) + pair.whole;
  });
  queue.wait();
  for (size_t i = 0; i < 96; i++) {
    same(out[2 * i], i < 32 ? 2 : i < 64 ? 1 : 4);
    same(out[2 * i + 1], 1001 * (i / 32 * 32 + 19));
  }
}

PROGRAM(joint_algorithms) {
  Shared<int> values(queue, 300, scattered), results(queue, 302);
  int *in = values, *out = results;
  queue.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
    sycl::group<1> group = item.get_group();
    sycl::joint_inclusive_scan(group, in, in + 300, out, sycl::plus<int>());
    int least = sycl::joint_reduce(group, in, in + 300, sycl::minimum<int>());
    bool has_last = sycl::joint_any_of(group, in, in + 300, [=](int x) { return x == in[299]; });
    if (group.leader()) {
      out[300] = least;
      out[301] = has_last;
    }
  });
  queue.wait();
  for (size_t i = 0; i < 300; i++)
    same(out[i], std::accumulate(in, in + i + 1, 0));
  same(out[300], *std::min_element(in, in + 300));
  same(out[301], 1);
}

PROGRAM(asynchronous_copies) {
  std::vector<float> values(256);
  std::iota(values.begin(), values.end(), 0);
  {
    sycl::buffer buffer(values);
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor data(buffer, handler);
      sycl::local_accessor<float> tile(32, handler);
      handler.parallel_for(sycl::nd_range<1>(128, 32), [=](sycl::nd_item<1> item) {
        auto far = data.get_multi_ptr<sycl::access::decorated::yes>() + 64 * item.get_group(0);
        auto close = tile.get_multi_ptr<sycl::access::decorated::yes>();
        item.wait_for(item.async_work_group_copy(close, far, 32, 2));
        tile[item.get_local_id(0)] *= -1;
        sycl::group_barrier(item.get_group());
        item.wait_for(item.async_work_group_copy(far + 1, close, 32, 2));
      });
    });
  }
  for (int i = 0; i < 256; i++)
    same(values[i], i % 2 ? 1 - i : i);
}

PROGRAM(memory_of_a_group) {
  Shared<int> memory(queue, 128);
  int *out = memory;
  queue.parallel_for(sycl::nd_range<1>(128, 64), [=](sycl::nd_item<1> item) {
    auto &tile = *sycl::ext::oneapi::group_local_memory<int[64]>(item.get_group());
    size_t me = item.get_local_id(0);
    if (me % 2)
      tile[me] = static_cast<int>(item.get_global_id(0));
    sycl::group_barrier(item.get_group());
    out[item.get_global_id(0)] = tile[63 - me];
  });
  queue.wait();
  for (size_t i = 0; i < 128; i++)
    same(out[i], i % 2 ? 0 : i ^ 63);
}

PROGRAM(library_sort) {
  namespace extension = sycl::ext::oneapi::experimental;
  Shared<int> memory(queue, 64, scattered);
  int *keys = memory;
  std::vector<int> expected(keys, keys + 64);
  std::sort(expected.begin(), expected.end());
  size_t bytes = extension::default_sorters::group_sorter<int>::memory_required(
      sycl::memory_scope::work_group, 64);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<std::byte> scratch(bytes, handler);
    handler.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      extension::group_with_scratchpad group(item.get_group(), sycl::span(&scratch[0], bytes));
      int &key = keys[item.get_global_id(0)];
      key = extension::sort_over_group(group, key);
    });
  });
  queue.wait();
  for (size_t i = 0; i < 64; i++)
    same(keys[i], expected[i]);
}
