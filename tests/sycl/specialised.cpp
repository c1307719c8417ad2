// Specialisation constants. They are apart from the device globals, since DPC++ looks for those in
// the program that it has not specialised.
#include "program.h"

#include <sycl/ext/oneapi/experimental/alloca.hpp>

namespace extension = sycl::ext::oneapi::experimental;

struct Filter {
  float weights[3];
  bool negates;
  int64_t bias;
};

constexpr sycl::specialization_id<int> trips(2);
constexpr sycl::specialization_id<Filter> filter(Filter{{0, 1, 0}, false, 0});

PROGRAM(specialisation_constants) {
  Shared<float> memory(queue, 64);
  float *out = memory;
  auto run = [&](auto set) {
    queue.submit([&](sycl::handler &handler) {
      set(handler);
      handler.parallel_for(64, [=](sycl::id<1> i, sycl::kernel_handler kernel) {
        Filter own = kernel.get_specialization_constant<filter>();
        auto sum = static_cast<float>(own.bias);
        for (int trip = 0; trip < kernel.get_specialization_constant<trips>(); trip++)
          sum += own.weights[trip] * static_cast<float>(i);
        out[i] = own.negates ? -sum : sum;
      });
    });
    queue.wait();
    return out[10];
  };
  same(run([](sycl::handler &) {}), 10);
  for (int count = 1; count <= 3; count++)
    same(run([=](sycl::handler &handler) {
           handler.set_specialization_constant<trips>(count);
           handler.set_specialization_constant<filter>({{2, 2, 2}, true, 5});
         }),
         -5 - 20 * count);
}

class Bundled;

PROGRAM(compiled_and_linked) {
  auto input = sycl::get_kernel_bundle<Bundled, sycl::bundle_state::input>(queue.get_context());
  input.set_specialization_constant<trips>(41);
  auto bundle = sycl::link(sycl::compile(input));
  Shared<int> memory(queue, 1);
  int *out = memory;
  queue.submit([&](sycl::handler &handler) {
    handler.use_kernel_bundle(bundle);
    handler.single_task<Bundled>(
        [=](sycl::kernel_handler kernel) { *out = kernel.get_specialization_constant<trips>(); });
  });
  queue.wait();
  same(*out, 41);
}

constexpr sycl::specialization_id<int> length(1);

PROGRAM(private_array_of_a_specialised_size) {
  Shared<int> memory(queue, 32);
  int *out = memory;
  queue.submit([&](sycl::handler &handler) {
    handler.set_specialization_constant<length>(20);
    handler.parallel_for(32, [=](sycl::id<1> i, sycl::kernel_handler kernel) {
      auto own = extension::private_alloca<int, length, sycl::access::decorated::no>(kernel);
      for (int k = 0; k < kernel.get_specialization_constant<length>(); k++)
        own[k] = k * static_cast<int>(i);
      out[i] = own[static_cast<int>(i) % 20];
    });
  });
  queue.wait();
  for (size_t i = 0; i < 32; i++)
    same(out[i], i % 20 * i);
}
