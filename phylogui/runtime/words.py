"""Numbers as they are written in a sentence."""


def counted(count: float, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def signed(value: float, decimals: int = 2) -> str:
    """With a true minus sign."""
    return f"{value:,.{decimals}f}".replace("-", "−")
