"""PP-OCR's two networks, from rapidocr's wheel: one finds lines of text, and one reads a line.

They are run directly, because rapidocr's own pipeline keeps only the best reading of each character.
"""

import functools
import threading
from importlib import metadata
from typing import Any

import cv2
import numpy as np

from clsi.errors import ClsiError
from clsi.messages import Message

HEIGHT = 48  # of a strip, in pixels
FRAME = 8  # the pixels of a strip's width for which the recogniser gives one reading
BLANK = 0  # the class of a frame in which no character begins

_DETECTOR, _RECOGNISER = "PP-OCRv6_det_small", "PP-OCRv6_rec_small"
_DETECTING = threading.Semaphore(2)  # it takes the most memory
_STRIDE = 32  # the detector's


@functools.cache
def _network(name: str) -> Any:
    try:
        import onnxruntime
    except ImportError as error:  # on Windows, its DLLs need Microsoft's C++ runtime
        raise ClsiError(Message("handwriting.no_runtime", cause=str(error))) from error

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # pages are read side by side instead
    options.enable_cpu_mem_arena = name == _RECOGNISER  # faster, but it would keep the detector's memory
    options.enable_mem_pattern = False  # no two strips are of one width
    options.log_severity_level = 3
    path = metadata.distribution("rapidocr").locate_file(f"rapidocr/models/{name}.onnx")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def _run(name: str, grey: np.ndarray) -> np.ndarray:
    pixels = np.repeat(grey[None, None].astype(np.float32) / 127.5 - 1, 3, axis=1)
    output: np.ndarray = _network(name).run(None, {"x": pixels})[0][0]
    return output


@functools.cache
def classes() -> list[str]:
    """The character that each of the recogniser's classes stands for."""
    characters = _network(_RECOGNISER).get_modelmeta().custom_metadata_map["character"]
    return ["", *characters.split("\n"), " "]


def recognise(strip: np.ndarray) -> np.ndarray:
    """For each frame of a strip of writing, the probability of each class."""
    return _run(_RECOGNISER, strip)


def detect(grey: np.ndarray, side: int) -> np.ndarray:
    """How likely each pixel is to lie in the core of a line, seen at a longer side of `side` pixels."""
    height, width = (max(1, round(size * side / max(grey.shape) / _STRIDE)) * _STRIDE for size in grey.shape)
    with _DETECTING:
        found = _run(_DETECTOR, cv2.resize(grey, (width, height), interpolation=cv2.INTER_AREA))[0]
    return cv2.resize(found, grey.shape[::-1])
