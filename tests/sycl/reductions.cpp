// Reductions over a whole range, and atomics.
#include "program.h"

#include <algorithm>
#include <numeric>

template <typename T, sycl::memory_scope Scope = sycl::memory_scope::device>
using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, Scope>;

PROGRAM(sum_into_a_buffer) {
  int total = 1000;
  {
    sycl::buffer buffer(&total, sycl::range(1));
    queue.submit([&](sycl::handler &handler) {
      handler.parallel_for(sycl::range(5003), sycl::reduction(buffer, handler, sycl::plus<int>()),
                           [](sycl::id<1> i, auto &sum) { sum += static_cast<int>(i); });
    });
  }
  same(total, 1000 + 5003 * 2501);
}

PROGRAM(two_reductions) {
  Shared<float> values(queue, 2048, scattered), most(queue, 1);
  Shared<double> total(queue, 1);
  float *in = values;
  queue.parallel_for(sycl::nd_range<1>(2048, 128),
                     sycl::reduction(total.data(), sycl::plus<double>()),
                     sycl::reduction(most.data(), sycl::maximum<float>()),
                     [=](sycl::nd_item<1> item, auto &sum, auto &maximum) {
                       sum += static_cast<double>(in[item.get_global_id(0)]);
                       maximum.combine(in[item.get_global_id(0)]);
                     });
  queue.wait();
  same(total[0], std::accumulate(in, in + 2048, 0.0));
  same(most[0], *std::max_element(in, in + 2048));
}

struct Least {
  int value, index;
  Least operator()(const Least &a, const Least &b) const {
    return a.value < b.value || (a.value == b.value && a.index < b.index) ? a : b;
  }
};

PROGRAM(own_operation) {
  Shared<int> values(queue, 3000, scattered);
  Shared<Least> result(queue, 1);
  int *in = values;
  queue.parallel_for(
      sycl::range(3000),
      sycl::reduction(result.data(), Least{1000, 0}, Least(),
                      sycl::property::reduction::initialize_to_identity()),
      [=](sycl::id<1> i, auto &least) { least.combine({in[i], static_cast<int>(i)}); });
  queue.wait();
  same(result[0].index, std::min_element(in, in + 3000) - in);
}

PROGRAM(array_reduction) {
  Shared<int> counts(queue, 8);
  queue.parallel_for(sycl::range(1003),
                     sycl::reduction(sycl::span<int, 8>(counts.data(), 8), sycl::plus<int>()),
                     [](sycl::id<1> i, auto &bins) { bins[i[0] % 8] += 2; });
  queue.wait();
  for (size_t i = 0; i < 8; i++)
    same(counts[i], i < 3 ? 252 : 250);
}

template <typename T> static void check_atomics(sycl::queue &queue) {
  Shared<T> memory(queue, 6, [](size_t) { return 100; });
  T *cells = memory;
  queue.parallel_for(1000, [=](sycl::id<1> i) {
    T own = static_cast<T>(i[0]);
    Atomic<T>(cells[0]).fetch_add(own);
    Atomic<T>(cells[1]).fetch_min(own + 7);
    Atomic<T>(cells[2]).fetch_max(own);
    Atomic<T>(cells[3]).fetch_add(Atomic<T>(cells[4]).exchange(own));
    Atomic<T> swapped(cells[5]);
    for (T seen = swapped.load(); !swapped.compare_exchange_weak(seen, seen + 3);)
      continue;
  });
  queue.wait();
  same(cells[0], 499600);
  same(cells[1], 7);
  same(cells[2], 999);
  same(cells[3] + cells[4], 499700);
  same(cells[5], 3100);
}

PROGRAM(integer_atomics) {
  check_atomics<int>(queue);
  check_atomics<unsigned long>(queue);
}

PROGRAM(float_atomics) {
  check_atomics<float>(queue);
  check_atomics<double>(queue);
}

PROGRAM(local_histogram) {
  Shared<uint8_t> bytes(queue, 4096, scattered);
  Shared<unsigned> counts(queue, 64);
  uint8_t *in = bytes;
  unsigned *out = counts;
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<unsigned> bins(64, handler);
    handler.parallel_for(sycl::nd_range<1>(512, 64), [=](sycl::nd_item<1> item) {
      size_t me = item.get_local_id(0);
      bins[me] = 0;
      sycl::group_barrier(item.get_group());
      for (size_t i = item.get_global_id(0); i < 4096; i += item.get_global_range(0))
        Atomic<unsigned, sycl::memory_scope::work_group>(bins[in[i] / 4]).fetch_add(1);
      sycl::group_barrier(item.get_group());
      Atomic<unsigned>(out[me]).fetch_add(bins[me]);
    });
  });
  queue.wait();
  for (int bin = 0; bin < 64; bin++)
    same(out[bin], std::count_if(in, in + 4096, [=](uint8_t x) { return x / 4 == bin; }));
}

PROGRAM(last_group_adds_up) {
  Shared<int> memory(queue, 18);
  int *parts = memory, *done = &parts[16], *total = &parts[17];
  queue.parallel_for(sycl::nd_range<1>(512, 32), [=](sycl::nd_item<1> item) {
    int sum = sycl::reduce_over_group(item.get_group(), static_cast<int>(item.get_global_id(0)),
                                      sycl::plus<int>());
    if (!item.get_group().leader())
      return;
    parts[item.get_group(0)] = sum;
    if (Atomic<int>(*done).fetch_add(1, sycl::memory_order::acq_rel) == 15)
      for (int i = 0; i < 16; i++)
        *total += parts[i];
  });
  queue.wait();
  same(*total, 512 * 511 / 2);
}
