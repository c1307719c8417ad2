// The ways to launch a kernel, and to give it buffers and images.
#include "program.h"

PROGRAM(vector_add) {
  constexpr size_t count = 4096;
  std::vector<int> left(count), right(count), sums(count);
  for (size_t i = 0; i < count; i++) {
    left[i] = scattered(i);
    right[i] = scattered(i + count + 7);
  }
  {
    sycl::buffer left_buffer(left), right_buffer(right), sum_buffer(sums);
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor a(left_buffer, handler, sycl::read_only);
      sycl::accessor b(right_buffer, handler, sycl::read_only);
      sycl::accessor out(sum_buffer, handler, sycl::write_only, sycl::no_init);
      handler.parallel_for(count, [=](sycl::id<1> i) { out[i] = a[i] + b[i]; });
    });
  }
  for (size_t i = 0; i < count; i++)
    same(sums[i], left[i] + right[i]);
}

// The runtime rounds such a range up, and launches a kernel that tests its ids.
PROGRAM(prime_range) {
  constexpr size_t count = 10007;
  Shared<size_t> memory(queue, count + 64);
  size_t *out = memory;
  queue.parallel_for(count, [=](sycl::item<1> item) { out[item] += item[0] + item.get_range(0); })
      .wait();
  for (size_t i = 0; i < count + 64; i++)
    same(out[i], i < count ? i + count : 0);
}

PROGRAM(three_dimensions) {
  sycl::range<3> range(3, 5, 37);
  sycl::buffer<size_t, 3> buffer(range);
  queue.submit([&](sycl::handler &handler) {
    sycl::accessor out(buffer, handler, sycl::write_only, sycl::no_init);
    handler.parallel_for(range, [=](sycl::item<3> item) {
      out[item[0]][item[1]][item[2]] = item.get_linear_id() * 1000 + item[0] * 10 + item[1];
    });
  });
  sycl::host_accessor out(buffer, sycl::read_only);
  for (size_t i = 0; i < range.size(); i++)
    same(out[i / 185][i / 37 % 5][i % 37], i * 1000 + i / 185 * 10 + i / 37 % 5);
}

PROGRAM(ids_of_an_nd_range) {
  sycl::nd_range<3> range({4, 6, 10}, {2, 3, 5});
  Shared<size_t> memory(queue, 240 * 3);
  size_t *out = memory;
  queue.parallel_for(range, [=](sycl::nd_item<3> item) {
    size_t *own = &out[3 * item.get_global_linear_id()];
    own[0] = item.get_local_linear_id();
    own[1] = item.get_group_linear_id();
    own[2] = item.get_group_range().size() * 100 + item.get_local_range(2);
  });
  queue.wait();
  for (size_t i = 0; i < 240; i++) {
    size_t z = i / 60, y = i / 10 % 6, x = i % 10;
    same(out[3 * i], z % 2 * 15 + y % 3 * 5 + x % 5);
    same(out[3 * i + 1], z / 2 * 4 + y / 3 * 2 + x / 5);
    same(out[3 * i + 2], 805);
  }
}

PROGRAM(parts_of_a_buffer) {
  std::vector<int> values(1024, 1);
  {
    sycl::buffer whole(values);
    sycl::buffer<int> part(whole, 256, 128);
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor out(part, handler);
      handler.parallel_for(128, [=](sycl::id<1> i) { out[i] += 10; });
    });
    auto square = whole.reinterpret<int, 2>({32, 32});
    queue.submit([&](sycl::handler &handler) {
      sycl::accessor out(square, handler, sycl::range(4, 8), sycl::id(10, 3));
      handler.parallel_for(sycl::range(4, 8), [=](sycl::id<2> i) { out[i] += 100; });
    });
  }
  for (size_t i = 0; i < 1024; i++)
    same(values[i], 1 + 10 * (i >= 256 && i < 384) +
                        100 * (i / 32 >= 10 && i / 32 < 14 && i % 32 >= 3 && i % 32 < 11));
}

PROGRAM(hierarchical) {
  Shared<int> memory(queue, 4 * 32);
  int *out = memory;
  queue.submit([&](sycl::handler &handler) {
    handler.parallel_for_work_group(sycl::range(4), sycl::range(32), [=](sycl::group<1> group) {
      int tile[32];
      int base = 100 * static_cast<int>(group.get_group_id(0));
      sycl::private_memory<int> own(group);
      group.parallel_for_work_item([&](sycl::h_item<1> item) {
        own(item) = static_cast<int>(item.get_local_id(0));
        tile[own(item)] = base + own(item);
      });
      group.parallel_for_work_item(
          [&](sycl::h_item<1> item) { out[item.get_global_id(0)] = 2 * tile[31 - own(item)]; });
    });
  });
  queue.wait();
  for (size_t i = 0; i < 128; i++)
    same(out[i], 2 * (i / 32 * 100 + 31 - i % 32));
}

namespace shapes {
struct Box {
  char tag;
  double sides[3];
  bool is_hollow;
  short copies;
};

template <typename T> struct Volume {
  Box box;
  T *out;
  void operator()() const {
    T product = box.copies;
    for (double side : box.sides)
      product *= side;
    *out = box.is_hollow ? box.tag - product : product;
  }
};
} // namespace shapes

PROGRAM(function_object) {
  Shared<double> out(queue, 1);
  queue.single_task(shapes::Volume<double>{{'a', {2, 3, 0.5}, true, 7}, out}).wait();
  same(out[0], 'a' - 21);
}

static int median(const int *values) {
  std::array<int, 9> sorted{};
  for (int i = 0; i < 9; i++) {
    int place = i;
    for (; place > 0 && sorted[place - 1] > values[i]; place--)
      sorted[place] = sorted[place - 1];
    sorted[place] = values[i];
  }
  return sorted[4];
}

PROGRAM(private_arrays) {
  Shared<int> values(queue, 508, scattered), medians(queue, 500);
  int *in = values, *out = medians;
  queue.parallel_for(500, [=](sycl::id<1> i) { out[i] = median(&in[i]); }).wait();
  for (size_t i = 0; i < 500; i++)
    same(out[i], median(&in[i]));
}

PROGRAM(events_and_host_tasks) {
  sycl::queue timed(queue.get_context(), queue.get_device(),
                    sycl::property::queue::enable_profiling());
  Shared<int> memory(timed, 256);
  int *data = memory;
  sycl::event filled = timed.fill(data, 3, 256);
  sycl::event doubled = timed.parallel_for(256, filled, [=](sycl::id<1> i) { data[i] *= 2; });
  sycl::event changed = timed.submit([&](sycl::handler &handler) {
    handler.depends_on(doubled);
    handler.host_task([=] { data[5] += 4; });
  });
  timed.parallel_for(256, changed, [=](sycl::id<1> i) { data[i] += 1; }).wait();
  for (size_t i = 0; i < 256; i++)
    same(data[i], i == 5 ? 11 : 7);
  same(doubled.get_profiling_info<sycl::info::event_profiling::command_start>() <
           doubled.get_profiling_info<sycl::info::event_profiling::command_end>(),
       true);
}

PROGRAM(images) {
  std::vector<sycl::float4> pixels(64), blurred(64);
  for (int i = 0; i < 64; i++)
    pixels[i] = sycl::float4(i % 8, i >> 3, 1, 0);
  {
    auto order = sycl::image_channel_order::rgba;
    sycl::image<2> from(pixels.data(), order, sycl::image_channel_type::fp32, {8, 8});
    sycl::image<2> to(blurred.data(), order, sycl::image_channel_type::fp32, {8, 8});
    sycl::sampler sampler(sycl::coordinate_normalization_mode::unnormalized,
                          sycl::addressing_mode::clamp_to_edge, sycl::filtering_mode::linear);
    queue.submit([&](sycl::handler &handler) {
      auto in = from.get_access<sycl::float4, sycl::access_mode::read>(handler);
      auto out = to.get_access<sycl::float4, sycl::access_mode::write>(handler);
      handler.parallel_for(sycl::range(8, 8), [=](sycl::id<2> i) {
        out.write(sycl::int2(i[1], i[0]), in.read(sycl::float2(i[1] + 1, i[0] + 0.5F), sampler));
      });
    });
  }
  for (int i = 0; i < 64; i++) {
    near(blurred[i].x(), i % 8 < 7 ? i % 8 + 0.5 : 7, 1e-3);
    near(blurred[i].y(), i >> 3, 1e-3);
  }
}
