// Half and the other types of number, the math functions, and output.
#include "program.h"

#include <cassert>
#include <complex>
#include <cstdio>
#include <unistd.h>

// The kernel and the host compute one function, of numbers from -2 to 2.
template <typename T, typename Function>
static void compare(sycl::queue &queue, double error, Function function,
                    int line = __builtin_LINE()) {
  auto argument = [](size_t i) { return static_cast<T>(static_cast<float>(scattered(i)) / 250); };
  Shared<T> memory(queue, 200, argument);
  T *data = memory;
  queue.parallel_for(200, [=](sycl::id<1> i) { data[i] = function(data[i]); }).wait();
  for (size_t i = 0; i < 200; i++)
    near(data[i], static_cast<T>(function(argument(i))), error, line);
}

PROGRAM(half_arithmetic) {
  using sycl::half;
  compare<half>(queue, 4e-3, [](half x) { return x * x + half(0.25F) - x / half(3); });
  compare<half>(queue, 4e-3, [](half x) {
    sycl::half4 four = sycl::half4(x, x, -x, half(1)) * sycl::half4(half(0.5F));
    return sycl::dot(four, four) + sycl::sqrt(sycl::fabs(x)) + sycl::exp(x);
  });
}

PROGRAM(half_in_groups) {
  Shared<sycl::half> memory(queue, 64, [](size_t i) { return static_cast<float>(i % 8); });
  sycl::half *data = memory;
  queue.parallel_for(sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1> item) {
    sycl::half &own = data[item.get_global_id(0)];
    own = sycl::reduce_over_group(item.get_group(), own, sycl::plus<sycl::half>()) +
          sycl::permute_group_by_xor(item.get_sub_group(), own, 1);
  });
  queue.wait();
  for (size_t i = 0; i < 64; i++)
    same(static_cast<float>(data[i]), 112 + (i % 8 ^ 1));
}

PROGRAM(brain_floats) {
  using sycl::ext::oneapi::bfloat16;
  compare<float>(queue, 2e-2, [](float x) { return bfloat16(x) * bfloat16(3.0F) + bfloat16(x); });
}

template <typename T> static T mixture(T x) {
  int exponent = 0;
  T fraction = sycl::frexp(x, &exponent);
  return sycl::sin(x) * sycl::tanh(x) + sycl::pow(x + 3, x) + sycl::log1p(x * x) + fraction +
         static_cast<T>(exponent) + sycl::clamp(x, T(-1), T(1)) + sycl::erf(x) + sycl::floor(x);
}

PROGRAM(math_functions) {
  compare<float>(queue, 1e-4, [](float x) { return mixture(x); });
  compare<double>(queue, 1e-12, [](double x) { return mixture(x); });
}

// These are linked from DPC++'s own libraries for devices.
PROGRAM(standard_library) {
  compare<double>(queue, 1e-10, [](double x) { return std::atan2(x, 0.5) + std::cbrt(x); });
  compare<float>(queue, 1e-4, [](float x) {
    std::complex<float> z(x, 0.5F);
    return std::abs(std::exp(z) * z / (z + 3.0F));
  });
}

PROGRAM(vectors) {
  compare<float>(queue, 1e-5, [](float x) {
    sycl::float3 a(x, 1, 2), b = a.swizzle<2, 0, 1>();
    sycl::marray<float, 5> row(x);
    sycl::int3 up = (b * 8).convert<int, sycl::rounding_mode::rtp>();
    return sycl::length(sycl::cross(a, b)) + static_cast<float>(up.y()) + sycl::fmax(row, 0.F)[4];
  });
}

PROGRAM(integer_functions) {
  Shared<int> memory(queue, 200, scattered);
  int *data = memory;
  auto function = [](int x) {
    return sycl::popcount(x) + sycl::clz(x) + sycl::mul_hi(x, 1 << 30) + sycl::rotate(x, 3) +
           sycl::add_sat(static_cast<int8_t>(x), int8_t{100}) + sycl::abs(x) % 7;
  };
  queue.parallel_for(200, [=](sycl::id<1> i) { data[i] = function(data[i]); }).wait();
  for (size_t i = 0; i < 200; i++)
    same(data[i], function(scattered(i)));
}

// LLVM turns these into intrinsics, and into integers of odd widths.
PROGRAM(idioms) {
  Shared<uint64_t> memory(queue, 200, [](size_t i) { return scattered(i) + 500; });
  uint64_t *data = memory;
  auto function = [](uint64_t x) {
    uint64_t sum = 0, product = 0;
    for (uint64_t i = 0; i < x; i++)
      sum += i * i;
    auto word = static_cast<uint32_t>(x * 9876543);
    sum += __builtin_mul_overflow(x, uint64_t{1} << 55, &product) ? 1 : product;
    sum += word > ~word * 3 ? word - ~word * 3 : 0;
    sum += word + (1U << 31) < word ? UINT32_MAX : word + (1U << 31);
    return sum + __builtin_bswap32(word) + (word << 5 | word >> 27) + ((x > 300) - (x < 300));
  };
  queue.parallel_for(200, [=](sycl::id<1> i) { data[i] = function(data[i]); }).wait();
  for (size_t i = 0; i < 200; i++)
    same(data[i], function(scattered(i) + 500));
}

template <typename Function> static std::string output_of(Function function) {
  FILE *file = std::tmpfile();
  int saved = dup(STDOUT_FILENO);
  dup2(fileno(file), STDOUT_FILENO);
  function();
  std::fflush(stdout);
  dup2(saved, STDOUT_FILENO);
  close(saved);
  std::string text(4096, '\0');
  text.resize(pread(fileno(file), text.data(), text.size(), 0));
  std::fclose(file);
  return text;
}

PROGRAM(stream_of_one_task) {
  same(output_of([&] {
         queue.submit([&](sycl::handler &handler) {
           sycl::stream out(1024, 256, handler);
           handler.single_task([=] {
             out << "weir " << -42 << ' ' << 1.5F << ' ' << sycl::int2(1, 2) << ' ' << sycl::hex
                 << 255U << sycl::endl;
           });
         });
         queue.wait();
       }),
       "weir -42 1.5 1, 2 ff\n");
}

PROGRAM(stream_of_many_items) {
  std::string text = output_of([&] {
    queue.submit([&](sycl::handler &handler) {
      sycl::stream out(4096, 64, handler);
      handler.parallel_for(sycl::nd_range<1>(40, 20), [=](sycl::nd_item<1> item) {
        out << '<' << item.get_global_id(0) + 10 << '>' << sycl::flush;
      });
    });
    queue.wait();
  });
  same(text.size(), 160);
  for (int i = 10; i < 50; i++)
    same(text.find('<' + std::to_string(i) + '>') != std::string::npos, true);
}

PROGRAM(formatted_output) {
  same(output_of([&] {
         queue.parallel_for(8, [](sycl::id<1> i) {
           if (i[0] == 5)
             sycl::ext::oneapi::experimental::printf("%s %d %.2f\n", "item", int(i), 0.25F);
         });
         queue.wait();
       }),
       "item 5 0.25\n");
}

PROGRAM(assertion_that_holds) {
  compare<float>(queue, 0, [](float x) {
    assert(x < 3);
    return -x;
  });
}
