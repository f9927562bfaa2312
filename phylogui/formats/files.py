"""Files to data and back."""

from collections.abc import Iterable
from pathlib import Path

from phylogui.data.alignment import Alignment
from phylogui.data.alphabet import DNA, PROTEIN
from phylogui.data.contents import Contents, Data
from phylogui.data.tree import Tree
from phylogui.formats.atomic import replacing
from phylogui.formats.newick import parse_newick, to_newick
from phylogui.runtime.errors import Refusal
from phylogui.runtime.progress import Progress


def read_text(path: Path | str) -> str:
    return Path(path).read_text("utf-8-sig", "replace")


def read_pasted(text: str) -> Contents:
    if not text.startswith(">"):
        return Contents(trees=parse_newick(text))
    records = [record.partition("\n") for record in text[1:].split("\n>")]
    rows = ["".join(record[2].split()).upper() for record in records]
    alphabet = PROTEIN if set(rows[0]) & set("EFILPQ") else DNA
    return Contents(Alignment.from_rows([record[0].strip() for record in records], rows, alphabet))


def read_file(path: Path | str, progress: Progress | None = None) -> Contents:
    return read_pasted(read_text(path))


def read_alignment(path: Path | str) -> Alignment:
    if (alignment := read_file(path).alignment) is None:
        raise Refusal(f"{path} holds no sequences.")
    return alignment


def read_trees(path: Path | str) -> tuple[Tree, ...]:
    return read_file(path).trees


def read_data(path: Path | str) -> Data:
    return read_alignment(path)


def require_writable(path: Path | str, kind: str, inputs: Iterable[Path | str] = ()) -> None:
    if not Path(path).parent.is_dir():
        raise Refusal(f"The folder of {path} does not exist.")


def write_file(path: Path | str, contents: Contents, format: str | None = None) -> list[str]:
    with replacing(path) as file:
        if alignment := contents.alignment:
            for row, name in enumerate(alignment.names):
                file.write(b">%s\n%s\n" % (name.encode(), alignment.sequence(row)))
        else:
            file.write("".join(to_newick(tree) + "\n" for tree in contents.trees).encode())
    return []
