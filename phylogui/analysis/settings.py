"""Settings describe an analysis. Each option is declared once, here or in a subclass; the window's panel, the command
line and the project file are all derived from the declaration."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, Union, get_args, get_origin

import msgspec

from phylogui.data.contents import Data
from phylogui.runtime.progress import Progress

if TYPE_CHECKING:
    from phylogui.analysis.result import Result


@dataclass(frozen=True, eq=False)
class Option:
    """How a field is offered to the user. Attach it with `Annotated`.

    `choices` gives each value of a `Literal` its label and one sentence of help. `suggest` lists usual values for a
    free text field. `shown` says whether the option means anything for the other settings and the data, and `allows`
    whether one of its choices does. `content` marks a text field that holds Newick (`tree`) or the text of a `file`,
    so that settings never depend on a path, or a `model` string; or a tuple of `taxa`.
    """

    label: str
    help: str
    advanced: bool = False
    choices: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    suggest: Callable[[Any, Data], list[str]] | None = None
    shown: Callable[[Any, Data], bool] = lambda settings, data: True
    allows: Callable[[str, Data], bool] = lambda choice, data: True
    content: Literal["", "tree", "file", "model", "taxa"] = ""
    least: float | None = None
    most: float | None = None


class Settings(msgspec.Struct, frozen=True, kw_only=True, tag_field="analysis", forbid_unknown_fields=True):
    """Subclasses give a `tag`, which names them in project files, and import their methods inside `perform`, so that
    the window can start without Numba."""

    title: ClassVar[str] = ""

    seed: Annotated[
        int | None,
        Option("Seed", "The same seed gives the same result. Without one, a seed is drawn.", advanced=True, least=0),
    ] = None

    @classmethod
    def fits(cls, data: Data) -> bool:
        """Whether this analysis can use this kind of data."""
        raise NotImplementedError

    def perform(self, data: Data, progress: Progress) -> "Result":
        """Do the work, on sound data and with the seed set. Call it through `run`."""
        raise NotImplementedError

    def resume(self, data: Data, progress: Progress, earlier: "Result") -> "Result":
        """Go on from a result that was stopped early. Analyses that keep nothing to go on from start again."""
        return self.perform(data, progress)

    def forecast(self, data: Data) -> str:
        """A sentence on the size of the job, for the user to read before starting it. It must be quick."""
        return ""


class TreeSettings(Settings, frozen=True, kw_only=True):
    """An analysis that builds a tree. Subclasses have a `method` field, whose choices fill the list of methods."""

    outgroup: Annotated[
        tuple[str, ...],
        Option("Outgroup", "Taxa to root the tree on.", advanced=True, content="taxa"),
    ] = ()


class Field(NamedTuple):
    """A declared option. `type` is bool, int, float, str or tuple; a field whose default is None may be left unset."""

    name: str
    type: type
    default: Any
    option: Option


@cache
def fields_of(kind: type[Settings]) -> tuple[Field, ...]:
    """The options of an analysis, its own before those it inherits."""
    declared = [
        (info, get_args(info.type)) for info in msgspec.structs.fields(kind) if get_origin(info.type) is Annotated
    ]
    fields = [Field(info.name, _plain_type(parts[0]), info.default, parts[1]) for info, parts in declared]
    inherited = TreeSettings.__struct_fields__
    return tuple(sorted(fields, key=lambda entry: entry.name in inherited))


def _plain_type(annotation: Any) -> type:
    origin = get_origin(annotation)
    if origin in (Union, UnionType):
        return _plain_type(next(member for member in get_args(annotation) if member is not NoneType))
    return str if origin is Literal else origin or annotation
