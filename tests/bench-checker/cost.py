"""The time and memory of checked launches, once their kernels are built.

cost.py WEIR-CHECK runs each workload in a process of its own: this script, with --run NAME.
"""

import json
import resource
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pyopencl as cl

OCLGRIND = ["oclgrind", "--data-races", "--uninitialized"]


def build(queue, name):
    return cl.Program(queue.context, (Path(__file__).parent / name).read_text()).build()


def buffer(queue, array):
    return cl.Buffer(queue.context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)


def measure(queue, work):
    wall, processor = time.perf_counter(), time.process_time()
    work()
    queue.finish()
    return time.perf_counter() - wall, time.process_time() - processor


def reduction(queue, runs):
    """Over 65,536 work-items, in groups of 256."""
    kernel = build(queue, "reduce.cl").reduce
    sums = np.zeros(256, np.int32)
    arguments = buffer(queue, np.ones(65536, np.int32)), buffer(queue, sums), cl.LocalMemory(1024)
    kernel(queue, (256,), (256,), *arguments).wait()
    best = min(
        measure(queue, lambda: kernel(queue, (65536,), (256,), *arguments)) for _ in range(runs)
    )
    cl.enqueue_copy(queue, sums, arguments[1])
    assert (sums == 256).all()
    return best


def develop(queue, program, width, height):
    context, size = queue.context, (width, height)
    photo = np.random.default_rng(1).integers(0, 256, (height, width, 4), np.uint8)

    def image(kind):
        layout = cl.ImageFormat(cl.channel_order.RGBA, kind)
        return cl.Image(context, cl.mem_flags.READ_WRITE, layout, size)

    frame = image(cl.channel_type.UNORM_INT8)
    a, b, c = (image(cl.channel_type.FLOAT) for _ in range(3))
    grey, even, edges = (cl.Buffer(context, 0, width * height * each) for each in (1, 4, 4))
    counts, sums = buffer(queue, np.zeros(256, np.int32)), cl.Buffer(context, 0, 1024)
    cl.enqueue_copy(queue, frame, photo, origin=(0, 0), region=size)
    for name, *arguments in [
        ("expand", frame, a),
        ("undistort", a, b),
        ("blur_rows", b, a),
        ("blur_columns", a, c),
        ("sharpen", b, c, a),
        ("to_grey", a, grey),
        ("count_levels", grey, counts),
        ("sum_levels", counts, sums),
        ("equalise", grey, sums, even),
        ("sobel", even, edges),
        ("outline", a, edges, b),
        ("compress", b, frame),
    ]:
        cl.Kernel(program, name)(queue, (16, 8) if name == "sum_levels" else size, (16, 8),
                                 *arguments)
    total = np.zeros(256, np.int32)
    cl.enqueue_copy(queue, total, sums)
    cl.enqueue_copy(queue, photo, frame, origin=(0, 0), region=size)
    assert total[-1] == width * height and photo.any()


def pipeline(queue, runs):
    """Twelve kernels over 1920 x 1080 pixels."""
    program = build(queue, "pipeline.cl")
    develop(queue, program, 16, 8)
    return min(measure(queue, lambda: develop(queue, program, 1920, 1080)) for _ in range(runs))


def run_here(name, runs):
    device = cl.get_platforms()[0].get_devices()[0]
    times = {"reduction": reduction, "pipeline": pipeline}[name](
        cl.CommandQueue(cl.Context([device])), runs
    )
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(json.dumps([device.platform.name, *times, megabytes]))


def run_under(tool, platform, name, runs):
    command = [*tool, sys.executable, "-B", __file__, "--run", name, str(runs)]
    used, wall, processor, megabytes = json.loads(subprocess.check_output(command))
    assert used == platform, used
    print(f"{name:10} {platform:9} {wall:9.4f} s {processor:9.4f} s {megabytes:6} MB", flush=True)
    return wall, processor


def main(weir_check):
    weir = [weir_check, "--quiet", "--checks", "all,api"]
    print(f"{'':20} {'elapsed':>11} {'processor':>11} {'peak':>9}")
    own = run_under(weir, "Weir", "reduction", 20)
    if shutil.which(OCLGRIND[0]):
        other = run_under(OCLGRIND, "Oclgrind", "reduction", 2)
        print(f"{'':10} {'ratio':9} {other[0] / own[0]:9.0f} x {other[1] / own[1]:9.0f} x")
    run_under(weir, "Weir", "pipeline", 1)


if __name__ == "__main__":
    if sys.argv[1] == "--run":
        run_here(sys.argv[2], int(sys.argv[3]))
    else:
        main(sys.argv[1])
