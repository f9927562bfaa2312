"""Random numbers inside kernels that allocate nothing: SplitMix64, with its state in a one-element array."""

import numpy as np

from phylogui.runtime.jit import inlined


@inlined
def scrambled(counter: np.uint64) -> np.uint64:
    bits = counter * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return bits ^ bits >> np.uint64(31)


@inlined
def uniform(counter: np.ndarray) -> float:
    """Strictly between 0 and 1."""
    counter[0] += np.uint64(1)
    return (float(scrambled(counter[0]) >> np.uint64(12)) + 0.5) * 2.0**-52
