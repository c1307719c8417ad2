"""Times the builds of large kernels, at one size and at ten times that, on several platforms.

A figure is the CPU time from a new context to the first launch's result, with empty caches, of the
program and of every process that it starts. "none" is a build that failed or passed the limit.
"""

import argparse
import contextlib
import ctypes
import os
import resource
import subprocess
import sys
import tempfile
import time
import zlib
from pathlib import Path
from typing import NamedTuple

from shapes import SHAPES, Shape

FACTOR = 10
MOST_GROWTH = 15
MOST_OVER_PEER = 2
ITEMS = 64
PR_SET_CHILD_SUBREAPER = 36


class Build(NamedTuple):
    seconds: float
    megabytes: float
    digest: str  # of the result; empty if there was none


def build_and_run(source: str) -> None:
    """Print the CPU time that came before the build, and a digest of the result."""
    import numpy as np
    import pyopencl as cl

    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue = cl.CommandQueue(context)
    words = np.zeros(1 << 18, np.uint32)
    words[:ITEMS] = range(ITEMS)
    buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=words)
    print(time.process_time(), flush=True)
    cl.Program(context, source).build().k(queue, (ITEMS,), (ITEMS,), buffer)
    cl.enqueue_copy(queue, words, buffer)
    print(zlib.crc32(words.tobytes()), flush=True)
    os._exit(0)


def reap_all() -> tuple[float, float]:
    """Wait for every descendant, and give their CPU seconds and the largest's megabytes."""
    seconds = megabytes = 0.0
    with contextlib.suppress(ChildProcessError):
        while True:
            usage = os.wait3(0)[2]
            seconds += usage.ru_utime + usage.ru_stime
            megabytes = max(megabytes, usage.ru_maxrss / 1024)
    return seconds, megabytes


def measure(icd: str, shape: Shape, size: int, limit: int) -> Build:
    with tempfile.TemporaryDirectory() as folder:
        source, output = Path(folder, "k.cl"), Path(folder, "output")
        source.write_text(shape.source(size))
        settings = {
            "OCL_ICD_VENDORS": icd,
            "WEIR_CACHE_DIR": folder + "/weir",
            "XDG_CACHE_HOME": folder,
            "PYOPENCL_NO_CACHE": "1",
            "WEIR_CHECK": "all" if shape.is_checked else "",
        }
        with output.open("w") as out:
            child = subprocess.Popen(
                [sys.executable, __file__, "--run", source],
                env=os.environ | settings,
                stdout=out,
                stderr=subprocess.DEVNULL,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (limit, limit)),
            )
            seconds, megabytes = reap_all()
            child.wait()
        start, digest, *_ = output.read_text().split() + ["", ""]
    return Build(seconds - float(start or 0), megabytes, digest)


def faults_of(builds: dict[str, list[Build]], shape: Shape) -> list[str]:
    (small, large), *peers = builds.values()
    if not small.digest or not large.digest:
        return ["no result"]
    faults = ["grows too fast"] if large.seconds > MOST_GROWTH * small.seconds else []
    for index, own in enumerate((small, large)):
        others = [peer[index] for peer in peers if peer[index].digest]
        if others and own.digest not in [other.digest for other in others]:
            faults.append("another result")
        quickest = min((other.seconds for other in others), default=own.seconds)
        if own.seconds > MOST_OVER_PEER * quickest and not shape.is_checked:
            faults.append("slower than a peer")
    return sorted(set(faults))


def report(platforms: dict[str, str], shapes: list[Shape], limit: int) -> bool:
    columns = ["Shape", "Sizes", *platforms, "Growth", "MB", "Faults"]
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
    is_good = True
    for shape in shapes:
        sizes = (shape.size, FACTOR * shape.size)
        builds = {
            name: [measure(icd, shape, size, limit) for size in sizes]
            for name, icd in platforms.items()
        }
        small, large = next(iter(builds.values()))
        faults = faults_of(builds, shape)
        is_good &= not faults
        cells = [shape.name, "%d, %d" % sizes]
        for pair in builds.values():
            cells.append(", ".join(f"{b.seconds:.2f}" if b.digest else "none" for b in pair))
        growth = f"{large.seconds / small.seconds:.1f}" if small.digest and large.digest else ""
        cells += [growth, f"{large.megabytes:.0f}"]
        print("|", " | ".join([*cells, ", ".join(faults)]), "|", flush=True)
    return is_good


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("icds", nargs="*", metavar="[NAME=]ICD", help="the first is judged")
    parser.add_argument("--only", nargs="*", choices=[shape.name for shape in SHAPES])
    parser.add_argument("--limit", type=int, default=60, help="CPU seconds for one process")
    parser.add_argument("--write", type=Path, metavar="FOLDER", help="only write the sources")
    parser.add_argument("--run", type=Path, help=argparse.SUPPRESS)
    call = parser.parse_args()
    if call.run:
        build_and_run(call.run.read_text())
    shapes = [shape for shape in SHAPES if not call.only or shape.name in call.only]
    if call.write:
        for shape in shapes:
            for size in shape.size, FACTOR * shape.size:
                (call.write / f"{shape.name}-{size}.cl").write_text(shape.source(size))
        return 0
    if not call.icds:
        parser.error("name an ICD file")
    platforms = {}
    for argument in call.icds:
        name, _, icd = argument.rpartition("=")
        platforms[name or Path(icd).stem] = os.path.abspath(icd)
    # Weir's compile server leaves its parent, and its time must still be counted.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    return 0 if report(platforms, shapes, call.limit) else 1


if __name__ == "__main__":
    sys.exit(main())
