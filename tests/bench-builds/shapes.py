"""Large kernels, each made at any size. Every kernel is k(global uint *o), for 64 work-items."""

from collections.abc import Callable
from typing import NamedTuple


class Shape(NamedTuple):
    name: str
    size: int
    source: Callable[[int], str]
    is_checked: bool = False


def kernel(body: str, before: str = "") -> str:
    return f"""{before}
kernel void k(global uint *o) {{
  uint i = get_global_id(0), x = o[i], s = 1;
  {body}
  o[i] = s;
}}
"""


def repeat(count: int, line: Callable[[int], str]) -> str:
    return "\n".join(map(line, range(count)))


def call_tree(levels: int) -> str:
    """Four calls at each level. The top one is compiled, but too long to run."""
    functions = repeat(
        levels,
        lambda n: f"__attribute__((noinline)) uint f{n + 1}(uint x) "
        f"{{ return f{n}(f{n}(f{n}(f{n}(x)))); }}",
    )
    leaf = "uint f0(uint x) { return (x * x + 12345) ^ (x >> 7); }\n"
    return kernel(f"s = x < 64 ? f2(x) : f{levels}(x);", leaf + functions)


SQUARE = """typedef struct { uint w[12]; } number;
number square(number a) {
  uint t[24] = {0};
#pragma unroll
  for (int j = 0; j < 12; j++) {
    ulong carry = 0;
#pragma unroll
    for (int m = 0; m < 12; m++) {
      carry += (ulong)a.w[j] * a.w[m] + t[j + m];
      t[j + m] = carry;
      carry >>= 32;
    }
    t[j + 12] = carry;
  }
  for (int j = 0; j < 12; j++)
    a.w[j] = t[j] ^ t[j + 12];
  return a;
}"""


def squarings(count: int) -> str:
    start = "number a; for (int j = 0; j < 12; j++) a.w[j] = x * 2654435761u + j;"
    return kernel(start + "a = square(a);" * count + "s = a.w[0];", SQUARE)


def row_sum(trips: int) -> str:
    return kernel(
        f"""float sum = 0;
#pragma unroll
  for (int j = 0; j < {trips}; j++)
    sum += ((global float *)o)[4096 + i * {trips} + j] * ((global float *)o)[64 + j];
  s = sum;"""
    )


def conditional_prints(count: int) -> str:
    line = 'if (x == {0} + 64) printf("case {0}: %u %f\\n", s, s * 0.5f); s = s * 3 + x;'
    return kernel(repeat(count, line.format))


def accesses(count: int) -> str:
    return kernel(repeat(count // 2, lambda n: f"s += o[{n + 1} * 64 + i]++;"))


def sines(count: int) -> str:
    terms = repeat(count, lambda n: f"sum += sin(y + {n}) * cos(y - {n});")
    return kernel(f"double y = x, sum = 1e6; {terms} s = sum + 0.123;")


def guarded_gathers(count: int) -> str:
    table = "constant uint table[] = {%s};" % ",".join(str(n * n % 251) for n in range(256))
    return kernel(
        repeat(count, lambda n: f"if (x * {n + 3} % 7 < 5) s += table[(x * {2 * n + 1}) & 255];"),
        table,
    )


def small_loops(count: int) -> str:
    line = "for (uint j = 0; j < (x + {}) % 5; j++) s = (s * 3 + j) & 1023;"
    return kernel(repeat(count, line.format))


def large_switch(cases: int) -> str:
    arms = repeat(cases, lambda n: f"case {n}: s = x * {n} + x / {n + 1}; break;")
    return kernel(f"switch (x * 13) {{ {arms} }}")


def barriers(count: int) -> str:
    step = "t[{1}][i] = s + x; barrier(CLK_LOCAL_MEM_FENCE); s = s * 3 + t[{1}][(i + {0}) & 63];"
    return kernel("local uint t[2][64];" + repeat(count, lambda n: step.format(n, n % 2)))


SHAPES = [
    Shape("call_tree", 8, call_tree),
    Shape("squarings", 3, squarings),
    Shape("row_sum", 256, row_sum),
    Shape("conditional_prints", 50, conditional_prints),
    Shape("checked_accesses", 320, accesses, is_checked=True),
    Shape("sines", 30, sines),
    Shape("guarded_gathers", 100, guarded_gathers),
    Shape("small_loops", 30, small_loops),
    Shape("large_switch", 100, large_switch),
    Shape("barriers", 30, barriers),
]
