"""Refusing a job that cannot fit, before it starts to swap."""

from phylogui.runtime.errors import Refusal

_ALWAYS_FITS = 1 << 28  # less than this is not worth the question


def free_bytes() -> int:
    import psutil

    return psutil.virtual_memory().available


def size_text(size: float) -> str:
    return f"{size / 1e9:,.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


def require_memory(size: int) -> None:
    if size > _ALWAYS_FITS and size > (free := free_bytes()):
        raise Refusal(
            f"This needs about {size_text(size)} of memory, but only {size_text(free)} is free. Close other programs, "
            "or use fewer taxa or columns, or a simpler model."
        )


def copies_that_fit(size: int, wanted: int) -> int:
    """How many threads can each have this much: at least one, or else a refusal."""
    if size * wanted <= _ALWAYS_FITS:
        return wanted
    require_memory(size)
    return min(max(int(0.8 * free_bytes()) // size, 1), wanted)
