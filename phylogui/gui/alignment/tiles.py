"""A small picture for each kind of cell, so that a screenful of cells is one look-up in an array."""

import numpy as np
from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from phylogui.data.alphabet import GAP, PAD, Alphabet
from phylogui.plot.colors import GREY, Colors, state_colors

VIVID, CALM, FADED = range(3)  # for cells in unstable columns, in other columns, and in rows outside the selection
NARROWEST_LETTER, LOWEST_LETTER = 8, 9

_STRENGTHS = (0.72, 0.24, 0.10)
_DARK_STRENGTHS = (0.62, 0.22, 0.09)
_FAULT = "#C1121F"


class Tiles:
    """Tiles are `width` by `height` device pixels, of which there are `scale` to a logical one. Each is drawn when
    it is first needed."""

    def __init__(self, alphabets: tuple[Alphabet, ...], width: int, height: int, scale: float, colors: Colors) -> None:
        self._alphabets, self._scale, self._colors = alphabets, scale, colors
        count = len(alphabets) * len(_STRENGTHS) * 256
        self._pixels = np.zeros((height, count, width), np.uint32)
        self._drawn = np.zeros(count, bool)

    def image(self, codes: np.ndarray, tones: np.ndarray, alphabet_numbers: np.ndarray | int) -> QImage:
        keys = (np.asarray(alphabet_numbers, np.intp) * len(_STRENGTHS) + tones) * 256 + codes
        if not (drawn := self._drawn[keys]).all():
            for key in np.unique(keys[~drawn]).tolist():
                self._draw(key)
        height, _, width = self._pixels.shape
        image = QImage(keys.shape[1] * width, len(keys) * height, QImage.Format.Format_RGB32)
        target = _pixels_of(image).reshape(len(keys), height, keys.shape[1], width)
        if height < 4:
            target[:] = self._pixels.take(keys, axis=1).swapaxes(0, 1)
        else:  # row by row, each pixel is written only once
            for row, lines in zip(keys, target, strict=True):
                self._pixels.take(row, axis=1, out=lines, mode="clip")
        image.setDevicePixelRatio(self._scale)
        return image

    def _draw(self, key: int) -> None:
        number, tone = divmod(key // 256, len(_STRENGTHS))
        alphabet, code = self._alphabets[number], key % 256
        height, _, width = self._pixels.shape
        fill, ink = self._colors_of(alphabet, code, tone)
        tile = QImage(width, height, QImage.Format.Format_RGB32)
        tile.fill(QColor(fill))
        if min(width / NARROWEST_LETTER, height / LOWEST_LETTER) >= self._scale * 0.95 and code != PAD:
            font = QFont()
            font.setPixelSize(round(min(width * 1.05, max(height * 0.72, LOWEST_LETTER * self._scale))))
            font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
            symbol = alphabet.symbol(code)
            with QPainter(tile) as painter:
                painter.setFont(font)
                painter.setPen(QColor(ink))
                letter = "–" if code == GAP else symbol if len(symbol) == 1 else "+"
                painter.drawText(QRect(0, 0, width, height), Qt.AlignmentFlag.AlignCenter, letter)
        self._pixels[:, key] = _pixels_of(tile).reshape(height, width)
        self._drawn[key] = True

    def _colors_of(self, alphabet: Alphabet, code: int, tone: int) -> tuple[str, str]:
        colors = self._colors
        if not alphabet.masks[code]:
            return _FAULT, "#FFFFFF"
        ink = colors.faded(colors.ink, 0.45) if tone == FADED else colors.ink
        if code in (GAP, PAD):
            return colors.paper, colors.faded(ink, 0.6)
        strength = (_DARK_STRENGTHS if colors.dark else _STRENGTHS)[tone]
        state = alphabet.indices[code]
        return colors.faded(state_colors(alphabet)[state] if state >= 0 else GREY, strength / (1 + (state < 0))), ink


def _pixels_of(image: QImage) -> np.ndarray:
    return np.frombuffer(image.bits(), np.uint32)
