"""How running work reports to whoever started it, and learns that it should stop."""

import time
from dataclasses import dataclass, field, replace
from threading import Event
from typing import TYPE_CHECKING, Any

from phylogui.runtime.errors import Stopped

if TYPE_CHECKING:
    from phylogui.runtime.cluster import Cluster


class Listener:
    """Hears reports, from any thread. This one ignores them."""

    def on_progress(self, fraction: float, status: str) -> None:
        """The share of the whole job that is done. An empty status means that the last one still holds."""

    def on_log(self, line: str) -> None:
        """A line for the user to read."""

    def on_interim(self, value: Any) -> None:
        """The best tree so far."""


@dataclass(frozen=True)
class Progress:
    """A stretch of one job's progress bar. Give each step a `part`, and it reports from 0 to 1.

    It also carries the `cluster` that the job may send its pieces to.
    """

    listener: Listener = field(default_factory=Listener)
    stop: Event = field(default_factory=Event)
    start: float = 0.0
    span: float = 1.0
    lines: list[str] = field(default_factory=list)
    deadline: float = float("inf")
    cluster: "Cluster | None" = None

    def report(self, fraction: float, status: str = "") -> None:
        self.listener.on_progress(self.start + self.span * min(max(fraction, 0.0), 1.0), status)

    def log(self, line: str) -> None:
        self.lines.append(line)
        self.listener.on_log(line)

    def show(self, value: Any) -> None:
        self.listener.on_interim(value)

    @property
    def is_watched(self) -> bool:
        """Whether anyone looks at what is shown."""
        return type(self.listener).on_interim is not Listener.on_interim

    def part(self, start: float, end: float) -> "Progress":
        return replace(self, start=self.start + self.span * start, span=self.span * (end - start))

    def silent(self) -> "Progress":
        """For replicates and other inner runs, which must stop when asked but have nothing to say or to send away."""
        return Progress(stop=self.stop, deadline=self.deadline)

    def until(self, deadline: float) -> "Progress":
        """One that is also `stopping` from this `time.monotonic()` on."""
        return replace(self, deadline=min(deadline, self.deadline))

    @property
    def stopping(self) -> bool:
        return self.stop.is_set() or time.monotonic() > self.deadline

    def check(self) -> None:
        """End work that has no partial result, if the user has asked to stop."""
        if self.stop.is_set():
            raise Stopped
