"""A picture of paper, evenly lit and turned square to its edges."""

from dataclasses import dataclass

import cv2
import numpy as np

SIDE = 1800  # the longer side of a picture while it is read, unless its squares are very small

_LIGHT_SHRINK = 8
_WIDEST_STROKE = 5  # in pixels of the shrunken picture: anything wider is taken for shadow
_SPECTRUM = 512


@dataclass(frozen=True)
class Paper:
    """Two grey images, in which bare paper is white. `ink` lacks whatever is red; `marks` has all."""

    ink: np.ndarray
    marks: np.ndarray
    to_picture: np.ndarray  # the map from their pixels to shares of the picture's width and height

    def warped(self, mapping: np.ndarray, size: np.ndarray) -> "Paper":
        ink, marks = (
            cv2.warpPerspective(grey, mapping, np.rint(size).astype(int).tolist(), borderValue=255)
            for grey in (self.ink, self.marks)
        )
        return Paper(ink, marks, self.to_picture @ np.linalg.inv(mapping))

    @property
    def has_red(self) -> bool:
        return bool(((self.marks < 160) & (self.ink > 200)).mean() > 0.001)

    def turned(self, degrees: float) -> "Paper":
        """Anticlockwise."""
        if not degrees:
            return self
        turn = np.vstack([cv2.getRotationMatrix2D((0, 0), degrees, 1), (0, 0, 1)])
        corners = mapped(turn, np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * self.ink.shape[::-1])
        turn[:2, 2] = -corners.min(axis=0)
        return self.warped(turn, np.ptp(corners, axis=0))


def mapped(mapping: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Points through a perspective map."""
    moved = points @ mapping[:, :2].T + mapping[:, 2]
    return np.asarray(moved[..., :2] / moved[..., 2:])


def paper_in(picture: np.ndarray, longest: float = SIDE, with_red: bool = False) -> Paper:
    """From RGB pixels."""
    scale = longest / max(picture.shape[:2])
    size = [max(_LIGHT_SHRINK, round(side * scale)) for side in picture.shape[1::-1]]
    picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 0.6 else cv2.INTER_CUBIC)
    red, green, blue = cv2.split(_evenly_lit(picture))
    marks = cv2.min(cv2.min(red, green), blue)
    ink = marks if with_red else cv2.scaleAdd(cv2.subtract(red, cv2.max(green, blue)), 2, red)
    return Paper(_darkened(ink), marks, np.diag([1 / size[0], 1 / size[1], 1])).turned(_tilt(marks))


def _evenly_lit(picture: np.ndarray) -> np.ndarray:
    """Each pixel over the colour of the paper around it."""
    small = cv2.resize(
        picture, None, fx=1 / _LIGHT_SHRINK, fy=1 / _LIGHT_SHRINK, interpolation=cv2.INTER_AREA
    )
    bare = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((_WIDEST_STROKE + 2,) * 2, np.uint8))
    return cv2.divide(picture, cv2.resize(cv2.blur(bare, (3, 3)), picture.shape[1::-1]), scale=255)


def _darkened(ink: np.ndarray) -> np.ndarray:
    """Pencil and blurred strokes are made as dark as a pen's."""
    darkest = min(float(np.percentile(ink[::3, ::3], 0.3)), 170)
    return cv2.LUT(ink, np.interp(np.arange(256), [darkest, 250], [0, 255]).astype(np.uint8))


def _tilt(marks: np.ndarray) -> float:
    """The angle, within 45 degrees, along which rules and rows run: there the spectrum has a ray."""
    scale = _SPECTRUM / max(marks.shape)
    small = cv2.resize(255 - marks, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA).astype(np.float32)
    small = (small - small.mean()) * np.outer(*map(np.hanning, small.shape))
    power = np.abs(np.fft.fftshift(np.fft.fft2(small, (_SPECTRUM, _SPECTRUM)))).astype(np.float32) ** 2
    middle = _SPECTRUM // 2
    rays = cv2.warpPolar(power, (middle, 720), (middle, middle), middle, cv2.INTER_LINEAR)[:, 12:-1]
    strength = (rays * np.arange(12, middle - 1)).sum(axis=1).reshape(4, -1).sum(axis=0)
    angle = float(np.argmax(sum(np.roll(strength, shift) for shift in range(-2, 3))) / 2 + 45) % 90 - 45
    return angle if abs(angle) > 1.5 else 0
