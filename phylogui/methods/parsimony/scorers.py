"""The informative columns, laid out for the kernels."""

import numpy as np

from phylogui.methods.parsimony.characters import Block, Characters
from phylogui.methods.parsimony.planes import GROUP, Fitch, fitch_for, forget
from phylogui.methods.parsimony.sankoff import Sankoff
from phylogui.methods.parsimony.scoring import Scorer
from phylogui.runtime.memory import require_memory
from phylogui.runtime.simd import LANES

_EXACT_IN_FLOATS = 1 << 24


def scorer_for(characters: Characters, column_weights: np.ndarray | None = None) -> Scorer:
    """A scorer that holds just the tips. Make room for trees with `working_copy`."""
    parts = [(block, *_telling(block, column_weights)) for block in characters.blocks]
    if all(block.has_equal_costs and block.costs.max() == 1 for block in characters.blocks):
        masks = np.hstack([block.masks[cells] for block, cells, _ in parts])
        fitch = fitch_for(_by_weight(masks, np.concatenate([weights for *_, weights in parts])))
        return fitch._replace(sets=fitch.sets[: 3 * len(masks) : 3].copy())
    states = max(4, *(len(block.states) for block in characters.blocks))
    tips, weights, costs = zip(*(_sankoff_groups(*part, states) for part in parts), strict=True)
    nothing = np.empty(0)
    return Sankoff(np.hstack(tips), np.vstack(weights), nothing, nothing, nothing, np.vstack(costs))


def working_copy(tips: Scorer) -> Scorer:
    """A row for each port, one for scratch, and one for each place of a walk."""
    taxa = len(tips.sets)
    ports = 3 * (2 * taxa - 2)
    shape = ports + 2 * taxa + 5, *tips.sets.shape[1:]
    require_memory(int(np.prod(shape)) * tips.sets.itemsize)
    memory = np.empty(np.prod(shape) + 16, tips.sets.dtype)  # vectors that straddle cache lines are slow
    sets = memory[-memory.ctypes.data % 64 // memory.itemsize :][: np.prod(shape)].reshape(shape)
    sets[: 3 * taxa : 3] = tips.sets
    steps, valid, stack = np.zeros(ports, np.int64), np.zeros(ports, bool), np.empty(ports + 8, np.int32)
    scorer = tips._replace(sets=sets, steps=steps, valid=valid, stack=stack)
    reset(scorer)
    return scorer


def reset(scorer: Scorer) -> None:
    """Call this before using a scorer with another tree."""
    forget(scorer)  # type: ignore[arg-type]


def hide_columns(scorer: Scorer, tips: Scorer, share: float, rng: np.random.Generator) -> None:
    """Give the scorer these tips, with a random share of the columns turned into missing data."""
    rows = scorer.sets[: 3 * len(tips.sets) : 3]
    if isinstance(tips, Fitch):
        hidden = np.packbits(rng.random((len(tips.weights), 1, GROUP)) < share, axis=2).view(np.uint64)
        np.bitwise_or(tips.sets, hidden, out=rows)
    else:
        np.multiply(tips.sets, rng.random((len(tips.weights), 1, LANES)) >= share, out=rows)
    reset(scorer)


def _telling(block: Block, column_weights: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """The informative patterns and their weights. The most varied come first, so that a bad move shows early."""
    weights = block.weights(column_weights)
    patterns = np.flatnonzero(block.informative & (weights > 0))
    patterns = patterns[np.argsort(-block.most[patterns], kind="stable")]
    return block.cells.take(patterns, axis=1), weights[patterns]


def _by_weight(masks: np.ndarray, weights: np.ndarray) -> list[tuple[np.ndarray, int]]:
    """Bit planes have one weight for a whole group: repeat each pattern, in bundles where that takes fewer groups."""
    if not weights.any():
        return [(np.ones((len(masks), 1), np.uint8), 1)]

    def groups(bundle: int) -> int:
        return sum(-(-int(part.sum()) // GROUP) for part in np.divmod(weights, bundle))

    bundle = min((1, 4, 16, 64), key=groups)
    parts = zip(np.divmod(weights, bundle), (bundle, 1), strict=True)
    return [(np.repeat(masks, repeats, axis=1), weight) for repeats, weight in parts if repeats.any()]


def _sankoff_groups(
    block: Block, cells: np.ndarray, weights: np.ndarray, states: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    dearest, spare = max(int(block.costs.max()), 1), states - len(block.states)
    heaviest = _EXACT_IN_FLOATS // (2 * dearest)
    full, rest = np.divmod(weights, heaviest)
    patterns = np.append(np.arange(len(weights)), np.repeat(np.arange(len(weights)), full))
    weights = np.pad(np.append(rest, np.full(full.sum(), heaviest)), (0, -len(patterns) % LANES))
    cells = np.pad(cells.take(patterns, axis=1), ((0, 0), (0, -len(patterns) % LANES)))
    tip_costs = np.pad(block.tip_costs, ((0, 0), (0, spare)), constant_values=dearest).astype(np.float32)
    tips = tip_costs[cells.reshape(len(cells), len(weights) // LANES, LANES)].swapaxes(2, 3)
    costs = np.pad(block.costs, (0, spare), constant_values=dearest).astype(np.float32)
    return tips, weights.reshape(-1, LANES).astype(np.float32), np.tile(costs, (tips.shape[1], 1, 1))
