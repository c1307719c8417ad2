"""OpenCV's UMat operations, against the same operations on ordinary arrays."""

import sys
from collections.abc import Callable
from typing import Any

import cv2
import numpy as np

TURN = cv2.getRotationMatrix2D((100, 80), 20, 1.1)


def grey(image: Any) -> Any:
    return cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


# Each with the mean difference that its two implementations may have, in grey levels.
OPERATIONS: dict[str, tuple[Callable[[Any], Any], float]] = {
    "add": (lambda image: cv2.add(image, image), 0),
    "cvtColor": (grey, 0.1),
    "threshold": (lambda image: cv2.threshold(image, 128, 255, cv2.THRESH_BINARY)[1], 0),
    "transpose": (cv2.transpose, 0),
    "GaussianBlur": (lambda image: cv2.GaussianBlur(image, (7, 7), 1.5), 0.5),
    "boxFilter": (lambda image: cv2.boxFilter(image, -1, (5, 5)), 0.1),
    "medianBlur": (lambda image: cv2.medianBlur(image, 5), 0),
    "dilate": (lambda image: cv2.dilate(image, np.ones((5, 5), np.uint8)), 0),
    "Sobel": (lambda image: cv2.Sobel(image, cv2.CV_16S, 1, 0), 0),
    "Canny": (lambda image: cv2.Canny(grey(image), 20, 60), 1),
    "resize": (lambda image: cv2.resize(image, (211, 157)), 0.5),
    "warpAffine": (lambda image: cv2.warpAffine(image, TURN, (320, 240)), 0.5),
    "pyrDown": (cv2.pyrDown, 0.1),
    "equalizeHist": (lambda image: cv2.equalizeHist(grey(image)), 0.5),
    "integral": (lambda image: cv2.integral(cv2.extractChannel(image, 0)), 0),
    "sumElems": (cv2.sumElems, 0),
    "minMaxLoc": (lambda image: cv2.minMaxLoc(cv2.extractChannel(image, 1))[:2], 0),
}


def difference(operation: Callable[[Any], Any], image: Any) -> float:
    got = operation(cv2.UMat(image))
    got = got.get() if isinstance(got, cv2.UMat) else got
    return float(np.abs(np.asarray(got, float) - np.asarray(operation(image), float)).mean())


def main() -> int:
    assert cv2.ocl.useOpenCL()
    assert "Weir" in cv2.ocl.Device.getDefault().version()
    noise = np.random.default_rng(1).integers(0, 256, (60, 80, 3), np.uint8)
    image = cv2.resize(noise, (640, 480), interpolation=cv2.INTER_CUBIC)
    wrong = [name for name, (run, most) in OPERATIONS.items() if difference(run, image) > most]
    # OpenCV turns OpenCL off when it meets an error.
    assert cv2.ocl.useOpenCL()
    print(f"{len(OPERATIONS) - len(wrong)} of {len(OPERATIONS)} operations agree", *wrong, sep="; ")
    return int(bool(wrong))


if __name__ == "__main__":
    sys.exit(main())
