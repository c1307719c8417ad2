"""pyopencl's arrays, reductions, scans and radix sort, against numpy."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyopencl as cl
from pyopencl import algorithm, array, clmath, clrandom, scan

Check = tuple[str, Any, Any]


def checks(queue: Any, size: int) -> Iterator[Check]:
    """Yield a name, what the device gave and what numpy gives."""
    random = np.random.default_rng(size)
    reals = random.random(size) + 0.5
    integers = random.integers(0, 1 << 20, size, dtype=np.int32)
    on_reals = array.to_device(queue, reals)
    on_integers = array.to_device(queue, integers)
    yield "arithmetic", 2 * on_reals + on_reals / 3, 2 * reals + reals / 3
    yield "math", clmath.log(on_reals) * clmath.sin(on_reals), np.log(reals) * np.sin(reals)
    yield "conversion", on_reals.astype(np.float32), reals.astype(np.float32)
    yield "sum", array.sum(on_integers, dtype=np.int64), integers.sum(dtype=np.int64)
    yield "dot", array.dot(on_reals, on_reals), reals @ reals
    yield "maximum", array.max(on_integers), integers.max()
    yield "running sum", array.cumsum(on_integers, np.int64), integers.cumsum(dtype=np.int64)
    running_maximum = scan.InclusiveScanKernel(queue.context, np.int32, "max(a, b)", "0")
    yield "scan", running_maximum(on_integers.copy()), np.maximum.accumulate(integers)
    kept, count, _ = algorithm.copy_if(on_integers, "ary[i] % 3 == 0")
    yield "filter", kept.get()[: int(count.get())], integers[integers % 3 == 0]
    sort = algorithm.RadixSort(queue.context, "int *keys", "keys[i]", ["keys"])
    yield "radix sort", sort(on_integers, key_bits=20)[0][0], np.sort(integers)
    uniform = clrandom.rand(queue, size, np.float32).get()
    yield "random numbers", uniform, uniform.clip(0, 1)


def agree(got: Any, expected: Any) -> bool:
    got = got.get() if isinstance(got, array.Array) else got
    if np.issubdtype(got.dtype, np.integer):
        return np.array_equal(got, expected)
    return np.allclose(got, expected, rtol=1e-10, atol=1e-14)


def main() -> int:
    (platform,) = cl.get_platforms()
    assert platform.name == "Weir"
    queue = cl.CommandQueue(cl.Context(platform.get_devices()))
    results = [
        (f"{name} of {size}", agree(got, expected))
        for size in (1, 1000, 300_007)
        for name, got, expected in checks(queue, size)
    ]
    wrong = [name for name, is_right in results if not is_right]
    print(f"{len(results) - len(wrong)} of {len(results)} agree with numpy", *wrong, sep="; ")
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
