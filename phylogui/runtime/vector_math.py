"""Exponentials and logarithms of whole vectors, to the precision of their type."""

from math import log, sqrt

from phylogui.runtime.jit import inlined
from phylogui.runtime.simd import Vector, binary_scale, by_precision, filled, maximum, power_of_two

LN2 = log(2)
_ROOT2 = sqrt(2)


@inlined
def exponentials(x: Vector) -> tuple[Vector, Vector]:
    """exp(x) − 1 and exp(x), for x ≤ 0. Anything below −50 counts as −50, which keeps denormal numbers out."""
    x = maximum(x, -50.0)
    rounder = by_precision(x, 1.5 * 2.0**23, 1.5 * 2.0**52)  # adding it pushes the fraction out of the mantissa
    whole = (x * (1 / LN2) + rounder) - rounder
    rest = x - whole * LN2
    series = filled(x, 0.0)
    for term in range(by_precision(x, 7, 13), 0, -1):
        share = rest * (1.0 / term)
        series = share + share * series
    scale = power_of_two(whole)
    return scale * series + (scale - 1.0), scale * series + scale


@inlined
def split_logarithm(x: Vector) -> tuple[Vector, Vector]:
    """A whole number e and a small f with ln x = e ln 2 + f. Sums keep more digits when the two stay apart."""
    exponent, inverse = binary_scale(x * _ROOT2)
    mantissa = x * inverse
    ratio = (mantissa - 1.0) / (mantissa + 1.0)
    square, series = ratio * ratio, filled(x, 0.0)
    for term in range(by_precision(x, 4, 10), -1, -1):
        series = series * square + 2.0 / (2 * term + 1)
    return exponent, series * ratio
