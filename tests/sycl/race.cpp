// The program of docs/sycl.md. It has a race.
#include <iostream>
#include <sycl/sycl.hpp>

int main() try {
  sycl::queue queue;
  int *out = sycl::malloc_shared<int>(64, queue);
  queue.submit([&](sycl::handler &handler) {
    sycl::local_accessor<int> tile(64, handler);
    handler.parallel_for<class Reverse>(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {
      int me = item.get_local_id(0);
      tile[me] = me;
      out[me] = tile[63 - me];
    });
  });
  queue.wait();
  std::cout << out[0] << '\n';
  sycl::free(out, queue);
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
