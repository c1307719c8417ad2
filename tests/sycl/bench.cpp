// Six typical kernels, each on buffers and on USM. After the name of the platform, a line has a
// kernel's name, its least time in milliseconds on each, and a digest of each result.
#include <chrono>
#include <cmath>
#include <cstdio>
#include <sycl/sycl.hpp>
#include <vector>

// Two kinds of array. `in` and `out` give what a kernel indexes.
template <typename T> struct Buffer {
  sycl::buffer<T> buffer;
  Buffer(sycl::queue &, const std::vector<T> &values) : buffer(values.begin(), values.end()) {}
  auto in(sycl::handler &handler) {
    return sycl::accessor(buffer, handler, sycl::read_only);
  }
  auto out(sycl::handler &handler) {
    return sycl::accessor(buffer, handler, sycl::read_write);
  }
  auto sum(sycl::handler &handler) {
    return sycl::reduction(buffer, handler, sycl::plus<T>());
  }
  std::vector<T> read() {
    sycl::host_accessor values(buffer, sycl::read_only);
    return {values.begin(), values.end()};
  }
};

template <typename T> struct Usm {
  using Allocator = sycl::usm_allocator<T, sycl::usm::alloc::shared>;
  std::vector<T, Allocator> items;
  Usm(sycl::queue &queue, const std::vector<T> &values)
      : items(values.begin(), values.end(), Allocator(queue)) {}
  const T *in(sycl::handler &) {
    return items.data();
  }
  T *out(sycl::handler &) {
    return items.data();
  }
  auto sum(sycl::handler &) {
    return sycl::reduction(items.data(), sycl::plus<T>());
  }
  std::vector<T> read() {
    return {items.begin(), items.end()};
  }
};

// Whole numbers below `limit`.
template <typename T> static std::vector<T> noise(size_t count, unsigned limit) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; i++)
    values[i] = static_cast<T>((i * 0x9e3779b97f4a7c15U >> 40) % limit);
  return values;
}

struct Result {
  double milliseconds, digest;
};

// The digest is of the first launch, which is not timed.
template <typename Array, typename Commands>
static Result measure(sycl::queue &queue, Array &output, Commands commands) {
  using Clock = std::chrono::steady_clock;
  queue.submit(commands).wait();
  Result result = {1e9, 0};
  unsigned weight = 0;
  for (double value : output.read())
    result.digest += std::abs(value) * (1 + weight++ % 7);
  auto end = Clock::now() + std::chrono::milliseconds(400);
  for (int trip = 0; trip < 5 || Clock::now() < end; trip++) {
    auto start = Clock::now();
    queue.submit(commands).wait();
    std::chrono::duration<double, std::milli> time = Clock::now() - start;
    result.milliseconds = std::min(result.milliseconds, time.count());
  }
  return result;
}

template <template <typename> class Array> static Result triad(sycl::queue &queue) {
  size_t count = 1 << 20;
  Array<float> x(queue, noise<float>(count, 100)), y(queue, noise<float>(count, 37));
  Array<float> z(queue, std::vector<float>(count));
  return measure(queue, z, [&](sycl::handler &handler) {
    auto a = x.in(handler), b = y.in(handler);
    auto c = z.out(handler);
    handler.parallel_for(count, [=](sycl::id<1> i) { c[i] = a[i] + 3 * b[i]; });
  });
}

template <template <typename> class Array> static Result dot_product(sycl::queue &queue) {
  size_t count = 1 << 20;
  Array<float> x(queue, noise<float>(count, 4)), y(queue, noise<float>(count, 3));
  Array<float> total(queue, std::vector<float>(1));
  return measure(queue, total, [&](sycl::handler &handler) {
    auto a = x.in(handler), b = y.in(handler);
    handler.parallel_for(sycl::range(count), total.sum(handler),
                         [=](sycl::id<1> i, auto &sum) { sum += a[i] * b[i]; });
  });
}

template <template <typename> class Array> static Result stencil(sycl::queue &queue) {
  int side = 1024;
  Array<float> before(queue, noise<float>(side * side, 256));
  Array<float> after(queue, std::vector<float>(side * side));
  return measure(queue, after, [&](sycl::handler &handler) {
    auto in = before.in(handler);
    auto out = after.out(handler);
    handler.parallel_for(sycl::range<2>(side, side), [=](sycl::id<2> at) {
      int y = at[0], x = at[1], i = y * side + x;
      if (x > 0 && x < side - 1 && y > 0 && y < side - 1)
        out[i] = 0.2F * (in[i] + in[i - 1] + in[i + 1] + in[i - side] + in[i + side]);
    });
  });
}

template <template <typename> class Array> static Result tiled_product(sycl::queue &queue) {
  constexpr int tile = 16;
  int side = 512;
  Array<float> left(queue, noise<float>(side * side, 9));
  Array<float> right(queue, noise<float>(side * side, 7));
  Array<float> product(queue, std::vector<float>(side * side));
  return measure(queue, product, [&](sycl::handler &handler) {
    auto a = left.in(handler), b = right.in(handler);
    auto c = product.out(handler);
    sycl::local_accessor<float, 2> a_tile({tile, tile}, handler), b_tile({tile, tile}, handler);
    sycl::nd_range<2> range(sycl::range<2>(side, side), {tile, tile});
    handler.parallel_for(range, [=](sycl::nd_item<2> item) {
      int y = item.get_local_id(0), x = item.get_local_id(1);
      int row = item.get_global_id(0), column = item.get_global_id(1);
      float sum = 0;
      for (int start = 0; start < side; start += tile) {
        a_tile[y][x] = a[row * side + start + x];
        b_tile[y][x] = b[(start + y) * side + column];
        sycl::group_barrier(item.get_group());
        for (int k = 0; k < tile; k++)
          sum += a_tile[y][k] * b_tile[k][x];
        sycl::group_barrier(item.get_group());
      }
      c[row * side + column] = sum;
    });
  });
}

template <template <typename> class Array> static Result n_body(sycl::queue &queue) {
  int count = 4096;
  Array<float> positions(queue, noise<float>(4 * count, 1000));
  Array<float> forces(queue, std::vector<float>(3 * count));
  return measure(queue, forces, [&](sycl::handler &handler) {
    auto in = positions.in(handler);
    auto out = forces.out(handler);
    handler.parallel_for(count, [=](sycl::id<1> id) {
      auto position = [&](int i) { return sycl::float3(in[4 * i], in[4 * i + 1], in[4 * i + 2]); };
      int me = id;
      sycl::float3 own = position(me), force(0);
      for (int other = 0; other < count; other++) {
        sycl::float3 reach = position(other) - own;
        float inverse = sycl::rsqrt(sycl::dot(reach, reach) + 0.01F);
        force += reach * (in[4 * other + 3] * inverse * inverse * inverse);
      }
      for (int axis = 0; axis < 3; axis++)
        out[3 * me + axis] = force[axis];
    });
  });
}

template <template <typename> class Array> static Result histogram(sycl::queue &queue) {
  using sycl::memory_order, sycl::memory_scope;
  size_t count = 1 << 22;
  Array<uint8_t> bytes(queue, noise<uint8_t>(count, 256));
  Array<unsigned> counts(queue, std::vector<unsigned>(256));
  return measure(queue, counts, [&](sycl::handler &handler) {
    auto in = bytes.in(handler);
    auto out = counts.out(handler);
    sycl::local_accessor<unsigned> bins(256, handler);
    handler.parallel_for(sycl::nd_range<1>(64 * 256, 256), [=](sycl::nd_item<1> item) {
      size_t me = item.get_local_id(0);
      bins[me] = 0;
      sycl::group_barrier(item.get_group());
      for (size_t i = item.get_global_id(0); i < count; i += item.get_global_range(0))
        sycl::atomic_ref<unsigned, memory_order::relaxed, memory_scope::work_group>(bins[in[i]])
            .fetch_add(1);
      sycl::group_barrier(item.get_group());
      sycl::atomic_ref<unsigned, memory_order::relaxed, memory_scope::device>(out[me]).fetch_add(
          bins[me]);
    });
  });
}

#define KERNEL(name) {#name, name<Buffer>, name<Usm>}

// Usage: bench [KERNEL]
int main(int argc, char **argv) try {
  static const struct {
    const char *name;
    Result (*on_buffers)(sycl::queue &), (*on_usm)(sycl::queue &);
  } kernels[] = {KERNEL(triad),         KERNEL(dot_product), KERNEL(stencil),
                 KERNEL(tiled_product), KERNEL(n_body),      KERNEL(histogram)};
  sycl::queue queue;
  std::puts(queue.get_device().get_platform().get_info<sycl::info::platform::name>().c_str());
  for (const auto &kernel : kernels) {
    if (argc > 1 && std::string(argv[1]) != kernel.name)
      continue;
    Result buffers = kernel.on_buffers(queue), usm = kernel.on_usm(queue);
    std::printf("%s %.4f %.4f %.9g %.9g\n", kernel.name, buffers.milliseconds, usm.milliseconds,
                buffers.digest, usm.digest);
  }
} catch (const std::exception &error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
