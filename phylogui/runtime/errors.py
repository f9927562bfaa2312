"""The two expected ways for work to end early. Any other exception is a fault of ours."""

from collections.abc import Sequence


class Refusal(Exception):
    """Input that cannot be used. The message names the culprit and the remedy."""


class Stopped(Exception):
    """The user asked to stop before there was anything worth keeping."""


def listed(names: Sequence[str], most: int = 5) -> str:
    """Names for a message, cut short so that a thousand culprits still make one readable line."""
    shown = ", ".join(f"'{name}'" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
