// USM, device globals and constant tables.
#include "program.h"

namespace extension = sycl::ext::oneapi::experimental;

PROGRAM(kinds_of_usm) {
  sycl::queue ordered(queue.get_context(), queue.get_device(), sycl::property::queue::in_order());
  int *device = sycl::malloc_device<int>(1000, ordered);
  int *host = sycl::aligned_alloc_host<int>(64, 1000, ordered);
  std::vector<int> plain(1000);
  for (size_t i = 0; i < 1000; i++)
    host[i] = scattered(i);
  ordered.memset(device, 1, 1000 * sizeof(int));
  ordered.prefetch(host, 1000 * sizeof(int));
  ordered.parallel_for(1000, [=](sycl::id<1> i) { device[i] += host[999 - i]; });
  ordered.copy(device, plain.data(), 1000).wait();
  for (size_t i = 0; i < 1000; i++)
    same(plain[i], 0x01010101 + scattered(999 - i));
  same(sycl::get_pointer_type(device + 5, queue.get_context()) == sycl::usm::alloc::device, true);
  same(sycl::get_pointer_type(host, queue.get_context()) == sycl::usm::alloc::host, true);
  same(sycl::get_pointer_type(plain.data(), queue.get_context()) == sycl::usm::alloc::unknown,
       true);
  sycl::free(device, ordered);
  sycl::free(host, ordered);
}

// The kernel is never told of the allocation that holds the nodes.
PROGRAM(linked_lists) {
  struct Node {
    const Node *next;
    int value;
  };
  Shared<Node> nodes(queue, 100);
  for (int i = 0; i < 100; i++)
    nodes[i] = {i > 0 ? &nodes[i - 1] : nullptr, i};
  Shared<const Node *> list_heads(queue, 100, [&](size_t i) { return nodes.data() + i; });
  Shared<int> sums(queue, 100);
  const Node **heads = list_heads;
  int *out = sums;
  queue.parallel_for(100, [=](sycl::id<1> i) {
    for (const Node *node = heads[i]; node; node = node->next)
      out[i] += node->value;
  });
  queue.wait();
  for (int i = 0; i < 100; i++)
    same(out[i], i * (i + 1) / 2);
}

PROGRAM(pointers_into_one_allocation) {
  Shared<int> memory(queue, 1024, scattered);
  int *first = memory, *again = memory, *second = first + 512;
  queue.parallel_for(512, [=](sycl::id<1> i) {
    for (int trip = 0; trip < 3; trip++) {
      first[i] += 1;
      second[i] = again[i] * 2 + second[-1 - static_cast<int>(511 - i)];
    }
  });
  queue.wait();
  for (size_t i = 0; i < 512; i++)
    same(second[i], 3 * (scattered(i) + 3));
}

PROGRAM(memory_of_the_system) {
  std::vector<int> values(777, 2);
  int *data = values.data();
  queue.parallel_for(777, [=](sycl::id<1> i) { data[i] *= static_cast<int>(i); }).wait();
  for (size_t i = 0; i < 777; i++)
    same(values[i], 2 * i);
}

extension::device_global<int[16]> table;
// NOLINTBEGIN(bugprone-throwing-static-initialization)
extension::device_global<int, decltype(extension::properties(extension::device_image_scope))>
    launches;
// NOLINTEND(bugprone-throwing-static-initialization)

PROGRAM(device_globals) {
  int squares[16], count = 40;
  for (int i = 0; i < 16; i++)
    squares[i] = i * i;
  queue.copy(squares, table).wait();
  queue.copy(&count, launches).wait();
  for (int trip = 0; trip < 2; trip++)
    queue.single_task([] { table[++launches - 40] += 100; }).wait();
  queue.copy(table, squares).wait();
  queue.copy(launches, &count).wait();
  same(count, 42);
  for (int i = 0; i < 16; i++)
    same(squares[i], i * i + (i == 1 || i == 2 ? 100 : 0));
}

constexpr int PRIMES[] = {2, 3, 5, 7, 11, 13, 17, 19};

PROGRAM(constant_table) {
  Shared<int> memory(queue, 100);
  int *out = memory;
  queue.parallel_for(100, [=](sycl::id<1> i) { out[i] = PRIMES[i[0] % 8] + "weir"[i[0] % 4]; });
  queue.wait();
  for (size_t i = 0; i < 100; i++)
    same(out[i], PRIMES[i % 8] + "weir"[i % 4]);
}

// More elements than one instruction can list.
struct Squares {
  uint8_t at[70000];
  constexpr Squares() : at() {
    for (size_t i = 0; i < sizeof at; i++)
      at[i] = i * i % 251;
  }
};
constexpr Squares SQUARES;

PROGRAM(long_table) {
  Shared<int> memory(queue, 100);
  int *out = memory;
  queue.parallel_for(100, [=](sycl::id<1> i) { out[i] = SQUARES.at[707 * i[0]]; }).wait();
  for (size_t i = 0; i < 100; i++)
    same(out[i], SQUARES.at[707 * i]);
}
