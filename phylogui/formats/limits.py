"""How much one file may hold. docs/limits.md states the same figures."""

from phylogui.runtime.errors import Refusal

MAX_BYTES = 2_000_000_000  # on the disk, and again when unpacked
MAX_TAXA = 1_000_000
MAX_COLUMNS = 100_000_000
MAX_CELLS = 2_000_000_000
MAX_MATRIX_TAXA = 30_000
MAX_TREE_NODES = 3_000_000
MAX_FILE_NODES = 50_000_000
MAX_TREES = 1_000_000
MAX_TABLE_ENTRIES = 100_000_000  # the annotations of one tree, or the columns of all charsets


def require_within(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise Refusal(f"It has more than {limit:,} {things}, which is the limit. Split the data into smaller files.")


def require_shape(taxa: int, columns: int) -> None:
    require_within(taxa, MAX_TAXA, "sequences")
    require_within(columns, MAX_COLUMNS, "columns")
    require_within(taxa * columns, MAX_CELLS, "cells (sequences × the length of the longest)")
