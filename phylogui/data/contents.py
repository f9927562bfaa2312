"""What a file holds, and so what an analysis can start from."""

from dataclasses import dataclass

from phylogui.data.alignment import Alignment
from phylogui.data.matrix import DistanceMatrix
from phylogui.data.tree import Tree

Data = Alignment | DistanceMatrix | Tree


def as_analysed(data: Data) -> Data:
    return data.blanked() if isinstance(data, Alignment) else data


@dataclass(frozen=True)
class Contents:
    """`remarks` tell the user of anything that the reader had to interpret."""

    alignment: Alignment | None = None
    trees: tuple[Tree, ...] = ()
    matrix: DistanceMatrix | None = None
    remarks: tuple[str, ...] = ()
