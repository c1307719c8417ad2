#!/bin/bash
# What docs/language.md lists beyond the specification, seen through clBuildProgram.

# shellcheck source=client.bash
source "${srcdir:?}/tests/compiler/client.bash"

OVERLOAD='__attribute__((overloadable))'

# Also without the optimiser, which would hide what the front end leaves.
always_gives() {
  gives "$1" "${2-}"
  gives "$1" "${2-} -cl-opt-disable"
}

test_an_own_overload_joins_the_built_ins() {
  kernel_of 'max(16777217, me) - 16777216 + max(me, 2, 0) + max(1.f, 2.f) + clamp(me) + add(out)' <<END
$OVERLOAD float max(float a, float b) { return 10; }
$OVERLOAD int max(int a, int b, int c) { return max(max(a, b), c); }
static int clamp(int x) { return 100 * clamp(x, 1, 2); }
$OVERLOAD void atomic_add(volatile global float *p, float x);
int add(global int *out) {
  out += get_local_id(0);
  *out = 1000;
  atomic_add(out, 1000);
  return *out;
}
END
  gives '2113 2113 2213 2214'
  kernel_of 'max(me, 1, 2) + max(16777217, me) - 16777217' \
    <<<'template <class T> T max(T a, T b, T c) { return max(max(a, b), c); }'
  gives '2 2 2 3' -cl-std=CLC++
}

test_so_does_one_with_a_name_of_the_c_library() {
  kernel_of 'sqrt((pair){9, me}).a + fmax(1.f * me, 2.f) + abs(-me)' <<END
typedef struct { float a, b; } pair;
$OVERLOAD pair sqrt(pair p) { return (pair){sqrt(p.a), sqrt(p.b)}; }
$OVERLOAD int fmax(int a, int b) { return 100; }
$OVERLOAD float abs(float x) { return 1000; }
END
  gives '5 6 7 9'
}

test_a_kernel_may_have_the_name_of_a_built_in() {
  kernel_of 'dot((float2)(me), (float2)(1))' <<<'kernel void dot(global float *p) {}'
  gives '0 2 4 6'
}

test_the_mends_of_vectors_reach_a_stored_binary() {
  exits 0 "$CLIENT" "binary=$srcdir/tests/compiler/stored/vectors/vectors-1.bin" run=subscripts \
    run=misaligned
  has out '^subscripts: 7 8 9 10$' '^misaligned: 5 6 7 8$'
}

test_tail_recursion_is_a_loop() {
  kernel_of 'count(1000000 + me, 0) + factorial(me)' <<'END'
int count(int n, int odd) {
  barrier(CLK_LOCAL_MEM_FENCE);
  return n < 4 + get_local_id(0) ? odd : count(n - 1, !odd);
}
int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }
END
  gives '2 2 3 7'
}

test_tail_recursion_with_a_barrier_calls_true_recursion() {
  kernel_of 'steps(get_local_size(0), me)' <<'END'
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
int steps(int n, int sum) {
  barrier(CLK_LOCAL_MEM_FENCE);
  if (n == 0)
    return sum;
  return steps(n - 1, sum + fibonacci(n));
}
END
  gives '7 8 9 10'
}

test_recursion() {
  kernel_of 'odd(me) + 10 * fibonacci(me + 5)' <<'END'
int odd(int n);
int even(int n) { return n == 0 || odd(n - 1); }
int odd(int n) { return n != 0 && even(n - 1); }
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
END
  always_gives '50 81 130 211'
}

test_recursion_must_not_reach_a_collective() {
  kernel_of 'odd(me)' <<'END'
int odd(int n);
int vote(int n) { return sub_group_any(n); }
int even(int n) { return n == 0 || odd(n - 1) + vote(n); }
int odd(int n) { return n != 0 && even(n - 1); }
END
  is_rejected "^program.cl:[34]:[0-9]+: error: '(odd|even)' is recursive and reaches 'sub_group_any'"
  echo 'kernel void k(global int *p) { local int t[2]; if (t[*p]) k(p + 1), k(p + 2), ++*p; }' >k.cl
  is_rejected "'k' is recursive and reaches 'k.t'"
}

test_computed_gotos() {
  kernel_of 'run(me)' <<'END'
int run(int at) {
  const int steps[] = {&&add - &&add, &&twice - &&add, &&add - &&add, &&stop - &&add};
  int value = 1;
next:
  goto *(&&add + steps[at++]);
add:
  value += 10;
  goto next;
twice:
  value *= 2;
  goto *(at > 9 ? &&stop : &&add + steps[at++]);
stop:
  return value;
}
END
  always_gives '32 12 11 1'
}

test_blocks() {
  cat >k.cl <<'END'
int (^const twice)(int) = ^(int x) { return 2 * x; };
kernel void k(global int *out) {
  local int seen[4];
  local int *shared = seen;
  int me = get_local_id(0);
  int (^swap)(int) = ^(int x) {
    shared[me] = ^{ return twice(x + me); }();
    barrier(CLK_LOCAL_MEM_FENCE);
    return shared[3 - me];
  };
  out[me] = swap(1);
}
END
  always_gives '8 6 4 2' -cl-std=CL2.0
}

test_empty_assembly() {
  kernel_of 'f(me)' <<'END'
__asm__("");
int f(int x) {
  int copy, kept = 100;
  long wide = 10;
  float real = 1000;
  __asm__ volatile("" ::: "memory");
  __asm__("# a comment\n nop; pause" : "+m"(kept), "=r"(copy), "+g"(wide), "+x"(real) : "1"(x));
  __asm__ goto("" :::: never);
  return copy + kept + wide + real;
never:
  return -1;
}
END
  always_gives '1110 1111 1112 1113'
}

test_dead_code_may_name_what_is_missing() {
  kernel_of 'choose(me, 0) + choose(me, 1)' <<'END'
int missing(int);
extern constant int table[];
typedef struct { int vendor; } device;
int vendor_of(const device *d) { return d->vendor; }
int choose(int x, int vendor) {
  device d = {vendor};
  ulong time;
  switch (vendor_of(&d)) {
  case 2: __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(time)); return time;
  case 3: __asm__ volatile("rdtsc" : "=a"(x) :: "edx"); return missing(x);
  case 4: return table[x];
  }
  return x + vendor;
}
END
  always_gives '1 3 5 7'
  sed -i 's/choose(me, 1)/choose(me, 3)/' k.cl
  is_rejected "^program.cl:10:[0-9]+: error: 'missing' is used but never defined"
  has out '^program.cl:10:11: error: inline assembly is not supported'
  lacks out "'table'|program.cl:9:"
}

test_a_variable_keeps_code_alive() {
  kernel_of 'is_on ? missing() : 0' <<<'static global int is_on; int missing(void);'
  is_rejected "'missing' is used but never defined" -cl-std=CL3.0
}

test_wide_and_complex_numbers() {
  kernel_of 'f(me)' <<'END'
int f(int x) {
  float _Complex z = __builtin_complex(3.f * x, 4.f * x);
  double _Complex w = __builtin_complex(1., 1. * x);
  unsigned __int128 wide = (unsigned __int128)x << 100;
  return __builtin_cabsf(z * z) + 0.5 + 1000 * __imag__(w * w / w) + (int)(wide / (wide / 7 + 1));
}
END
  always_gives '0 1031 2106 3231'
}

# Clang sets the array with a memset.
test_array_of_128_bit_integers() {
  kernel_of 'f(me, me * me)' <<'END'
int f(int read, int written) {
  long long a[10] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
  a[written] = 0;
  return a[read] >> 100;
}
END
  always_gives '0 0 -1 -1'
}

test_math_builtins_of_clang_are_weirs() {
  kernel_of 'f(me + 0.37f)' <<'END'
float tanhf(float);
int f(float x) {
  int quotient;
  char text[] = {1, x > 2, 0};
  return (__builtin_sinf(x) == sin(x)) + (__builtin_cbrt(x) == cbrt((double)x)) +
         (__builtin_fmodf(9, x) == fmod(9, x)) + (tanhf(x) == tanh(x)) +
         (__builtin_remquof(9, x, &quotient) == remainder(9, x)) +
         all(__builtin_elementwise_exp((float2)(x, 1)) == exp((float2)(x, 1))) +
         10 * __builtin_llrintl(x) + 100 * __builtin_ilogb(8 * x) + 1000 * __builtin_strlen(text);
}
END
  always_gives '1106 1316 2426 2436'
  exits 0 "$WEIRCC" k.cl --local-size=16 -S -o k.s
  lacks k.s 'call.*\b(sinf|fmodf|expf)\b'
}

test_alloca_needs_a_constant_size() {
  kernel_of 'f(me)' <<'END'
int f(int x) {
  int *p = __builtin_alloca(SIZE);
  for (int i = 0; i < 4; i++)
    p[i] = 10 * x + i;
  barrier(CLK_LOCAL_MEM_FENCE);
  return p[3 - x];
}
END
  always_gives '3 12 21 30' -DSIZE=16
  is_rejected '^program.cl:2:12: error: private memory needs a constant size' -DSIZE=16+x
}

test_what_has_no_code_fails_the_build() {
  kernel_of '__builtin_readcyclecounter() != 1' </dev/null
  is_rejected "'k' uses an extension of C that Clang cannot compile here"
  kernel_of '(__builtin_unwind_init(), 0)' </dev/null
  is_rejected '^program.cl:1:[0-9]+: error: .*unwind.* is not supported'
  kernel_of 'f(me)' <<<'int f(int x);'
  echo 'int f(float x) { return x; }' >other.cl
  exits 1 "$WEIRCC" k.cl other.cl --emit=binary
  has err "^k.cl:2:[0-9]+: error: 'f' is declared with different types"
}

test_cxx_for_opencl() {
  local version
  kernel_of '(Sum<int>(me) + 2).get() + [&](auto x) { return x * me; }(10) + ns::power<3>(me)' <<'END'
template <class T> class Sum {
  T value;
public:
  Sum(T x) : value(x) {}
  ~Sum() {}
  Sum operator+(const Sum &other) const { return value + other.value; }
  T get() const { return value; }
};
namespace ns {
template <int N> inline int power(int x) {
  if constexpr (N == 0) return 100; else return x * power<N - 1>(x);
}
}
END
  for version in -cl-std=CLC++ -cl-std=CLC++1.0 -cl-std=clc++2021 '-x clc++'; do
    gives '2 113 824 2735' "$version"
  done
  echo 'kernel void other(global int *out) { *out = Sum<int>(*out).get(); }' >>k.cl
  mv k.cl k.clcpp
  exits 0 "$WEIRCC" k.clcpp -o k.so --header k.h
  has k.h k_run other_run
}

test_constructors_run_once_and_in_order() {
  kernel_of 'squares.at[me] + last + 1000 * runs' <<'END'
int runs;
struct Squares {
  int at[4];
  Squares(float first) {
    for (int i = 0; i < 4; i++)
      at[i] = pown(first + i, 2) + 0.5f;
    runs++;
  }
  ~Squares() { runs = 0; }
};
const Squares squares(2);
int last = 4 * squares.at[3];
END
  exits 0 "$CLIENT" options=-cl-std=CLC++2021 source=k.cl run=k run=k
  same "$(grep -c '^k: 1104 1109 1116 1125$' out)" 2
  exits 0 "$builddir/weir-check" "$CLIENT" options=-cl-std=CLC++2021 source=k.cl run=k
}

test_old_versions_have_printf() {
  kernel_of 'printf("at %d\n", me)' <<<'#include <opencl-c.h>'
  gives '0 0 0 0' -cl-std=CL1.1
  has out '^at 3$'
}

test_the_log_warns_of_a_format_that_does_not_suit() {
  kernel_of 'printf("%f and %d\n", me)' </dev/null
  gives '-1 -1 -1 -1'
  has out "warning: format specifies type 'double'" "warning: more '%' conversions" '^3 and %d$'
}

test_text_appears_before_the_launch_ends() {
  kernel_of 'wait(out)' <<'END'
int wait(volatile global int *p) {
  printf("reached\n");
  for (*p = 0; *p == 0;)
    continue;
  return 0;
}
END
  "$CLIENT" source=k.cl run=k >out &
  local client=$! status=0
  eventually grep -q reached out || status=$?
  kill "$client"
  return $status
}

test_the_log_names_the_version_that_a_source_needs() {
  kernel_of 'work_group_reduce_add(me)' </dev/null
  is_rejected '^note: the option -cl-std=CL3.0 has .*WEIR_BUILD_OPTIONS'
  WEIR_BUILD_OPTIONS=-cl-std=CL3.0 gives '6 6 6 6' -cl-std=CL1.2
  kernel_of 'counter + misspelt' <<<'global int counter;'
  is_rejected '-cl-std=CL3.0 has'
  kernel_of '^{ return 1; }()' </dev/null
  is_rejected '-cl-std=CL2.0 has'
  kernel_of 'one<int>()' <<<'template <class T> T one() { return 1; }'
  is_rejected '-cl-std=CLC\+\+2021 has'
  kernel_of misspelt </dev/null
  is_rejected misspelt
  lacks out note:
}

test_options_of_other_compilers() {
  echo '#define A 1' >first.h
  kernel_of 'A + B' </dev/null
  gives '3 3 3 3' '-x cl -g -s "a b.cl" -gline-tables-only -profiling -cl-nv-verbose -O5 -I ""
    -include first.h -I"" -DB=2 -cl-intel-no-prera-scheduling'
  exits 0 "$CLIENT" 'options=-x spir' source=k.cl options=-s source=k.cl
  same "$(grep -c '^build: -43$' out)" 2
}

run_tests
