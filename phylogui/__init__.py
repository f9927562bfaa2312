"""From sequences to a phylogenetic tree you can trust, explain and publish."""

from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from phylogui.api import *  # noqa: F403
else:

    def _interface() -> Any:
        """Loaded on first use, since every command imports this package."""
        from importlib import import_module

        return import_module("phylogui.api")

    def __getattr__(name: str) -> Any:
        from importlib.util import find_spec

        may_be_ours = name.isidentifier() and not name.startswith("_") and not find_spec(f"phylogui.{name}")
        if name == "__all__" or (may_be_ours and name in _interface().__all__):
            return getattr(_interface(), name)
        raise AttributeError(f"module 'phylogui' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return [*_interface().__all__, "__version__"]
