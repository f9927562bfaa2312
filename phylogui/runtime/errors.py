"""The two expected ways for work to end early. Any other exception is a fault of ours."""

from collections.abc import Sequence


class Refusal(Exception):
    """Input that cannot be used. The message names the culprit and the remedy."""


class Stopped(Exception):
    """The user asked to stop before there was anything worth keeping."""


def explained(error: BaseException) -> str:
    """What to tell the user of any exception."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {error.strerror or error}."
    if isinstance(error, MemoryError):
        return "There is not enough memory for this job. Use fewer taxa, columns or threads."
    return f"This is a fault in PhyloGUI: {error!r}."


def listed(names: Sequence[str], most: int = 5) -> str:
    """Names for a message, cut short so that a thousand culprits still make one readable line."""
    shown = ", ".join(f"'{name}'" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
