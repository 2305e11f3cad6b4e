"""Pages written in a handwriting font, and what a phone makes of a page. The benchmark uses these too."""

import io
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

FONT = Path("/usr/share/fonts/truetype/lxgw-wenkai/LXGWWenKai-Regular.ttf")
PEN, RED, GREEN = (25, 30, 70), (215, 35, 45), (120, 190, 140)


def rows_of(text, width):
    """The first line is a title, in the middle of its row. The others are indented."""
    title, *paragraphs = text.split("\n")
    rows = [title.center(width).rstrip()] if title else []
    for paragraph in paragraphs:
        indented = (
            paragraph[1:] if paragraph.startswith("+") else "  " + paragraph
        )  # + goes on from a page before
        rows += [indented[start : start + width] for start in range(0, len(indented), width)]
    return rows


def write(page, place, text, size, colour=PEN, anchor="mm"):
    ImageDraw.Draw(page).text(place, text, colour, ImageFont.truetype(FONT, size), anchor)


def squared(
    text,
    columns=16,
    rows=12,
    blocks=1,
    gap=14,
    vertical=False,
    rules=GREEN,
    head="",
    side=60,
    gutter=70,
    pen=PEN,
):
    """`gap` is the strip between rows. `head` is written above the grid, which begins at (100, 160)."""
    random = np.random.default_rng(0)
    along, across = columns * side, rows * (side + gap)
    width, height = (across, along) if vertical else (along, across)
    page = Image.new("RGB", (200 + blocks * (width + gutter) - gutter, 280 + height), "white")
    draw, lines = ImageDraw.Draw(page), rows_of(text, columns)
    write(page, (100, 90), head, 36, anchor="lm")
    for number in range(blocks * rows):
        block, row = divmod(number, rows)
        for column in range(columns):
            x, y = column * side, row * (side + gap)
            if vertical:
                block, x, y = blocks - 1 - number // rows, width - y - side, x
            x, y = 100 + x + block * (width + gutter), 160 + y
            draw.rectangle((x, y, x + side, y + side), outline=rules, width=2)
            character = lines[number][column : column + 1] if number < len(lines) else ""
            middle = np.array([x, y]) + side / 2 + random.uniform(-3, 3, 2)
            write(page, tuple(middle), character, int(side * random.uniform(0.68, 0.8)), pen)
    return page


def ruled(text, columns=20, rows=10, blocks=1, head="", step=72):
    width = columns * 44
    page = Image.new("RGB", (100 + blocks * (width + 120), 260 + rows * step), "white")
    lines = rows_of(text, columns)
    write(page, (100, 70), head, 36, anchor="lm")
    for number in range(blocks * rows):
        x, y = 100 + number // rows * (width + 120), 200 + number % rows * step
        ImageDraw.Draw(page).line((x, y, x + width, y), (150, 160, 190), 2)
        for column, character in enumerate(lines[number] if number < len(lines) else ""):
            write(page, (x + 44 * column + 22, y - 28), character, 42)
    return page


def plain_vertical(text, length=14):
    lines = rows_of(text, length)
    page = Image.new("RGB", (200 + 80 * len(lines), 200 + 48 * length), "white")
    for number, line in enumerate(lines):
        for place, character in enumerate(line):
            write(page, (page.width - 140 - 80 * number, 120 + 48 * place), character, 44)
    return page


def photographed(page, seed=0):
    """On a desk, askew, curved, partly in shadow, a little out of focus, and with a sensor's noise."""
    random = np.random.default_rng(seed)
    scale = 2000 / max(page.size)
    pixels = np.asarray(
        page.convert("RGB").resize([round(side * scale) for side in page.size], Image.LANCZOS)
    )
    height, width = pixels.shape[:2]
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    bend = (np.sin(np.pi * x / width) * height * random.uniform(-0.012, 0.012)).astype(np.float32)
    pixels = cv2.remap(pixels, x, y + bend, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * (width, height)
    moved = corners + (0.12 + random.uniform(-0.07, 0.07, (4, 2))) * (width, height)
    view = cv2.getPerspectiveTransform(np.float32(corners), np.float32(moved))
    size = round(1.24 * width), round(1.24 * height)
    pixels = cv2.warpPerspective(pixels, view, size, borderValue=(140, 105, 75))
    x, y = np.meshgrid(np.linspace(-1, 1, size[0]), np.linspace(-1, 1, size[1]))
    angle = random.uniform(0, 2 * np.pi)
    beyond = x * np.cos(angle) + y * np.sin(angle) - random.uniform(0, 0.4)
    light = (0.88 + 0.06 * y) * (1 - 0.4 / (1 + np.exp(-25 * beyond)))
    pixels = cv2.GaussianBlur(pixels * light[..., None] * (1, 0.97, 0.9), None, 1.3)
    return Image.fromarray((pixels + random.normal(0, 3, pixels.shape)).clip(0, 255).astype(np.uint8))


def saved(page, kind="JPEG", **options):
    file = io.BytesIO()
    page.save(file, kind, **options)
    return file.getvalue()
