"""Integers in kernels."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

# Numba compiles a function anew for each width of integer that it is called with, so kernels pass on only this one.
wide = cast(Callable[[Any], int], np.int64)
