// icpx takes long over SYCL's headers, so a file holds several programs. Its executable runs the
// one that its argument names, and with no argument lists them.
#ifndef WEIR_TESTS_SYCL_PROGRAM_H
#define WEIR_TESTS_SYCL_PROGRAM_H

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <map>
#include <string>
#include <sycl/sycl.hpp>
#include <vector>

using Program = void (*)(sycl::queue &);

inline std::map<std::string, Program> programs;

inline bool enrol(const char *name, Program program) noexcept {
  return programs.emplace(name, program).second;
}

#define PROGRAM(name)                                                                              \
  static void name(sycl::queue &queue);                                                            \
  [[maybe_unused]] static const bool name##_is_enrolled = enrol(#name, name);                      \
  static void name(sycl::queue &queue)

template <typename Got, typename Expected>
void require(bool holds, const Got &got, const Expected &expected, int line) {
  if (holds)
    return;
  std::cerr << "line " << line << ": got " << got << ", expected " << expected << '\n';
  std::_Exit(1);
}

template <typename Got, typename Expected>
void same(const Got &got, const Expected &expected, int line = __builtin_LINE()) {
  require(got == static_cast<Got>(expected), got, expected, line);
}

inline void near(double got, double expected, double error, int line = __builtin_LINE()) {
  require(std::abs(got - expected) <= error * (1 + std::abs(expected)), got, expected, line);
}

// An array in shared USM.
template <typename T> class Shared {
public:
  Shared(sycl::queue &queue, size_t count) : items(count, Allocator(queue)) {}
  template <typename Function>
  Shared(sycl::queue &queue, size_t count, Function item) : Shared(queue, count) {
    for (size_t i = 0; i < count; i++)
      items[i] = static_cast<T>(item(i));
  }
  operator T *() {
    return items.data();
  }
  T *data() {
    return items.data();
  }

private:
  using Allocator = sycl::usm_allocator<T, sycl::usm::alloc::shared>;
  std::vector<T, Allocator> items;
};

// From -500 to 499, in no order.
inline int scattered(size_t index) {
  return static_cast<int>((index + 1) * 2654435761U % 1000) - 500;
}

int main(int argc, char **argv) try {
  if (argc < 2) {
    for (const auto &[name, program] : programs)
      std::cout << name << '\n';
    return 0;
  }
  sycl::queue queue;
  same(queue.get_device().get_platform().get_info<sycl::info::platform::name>(),
       argc > 2 ? argv[2] : "Weir");
  programs.at(argv[1])(queue);
  queue.wait_and_throw();
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}

#endif
