"""Finding what the modules of a package contribute, so that a new family of methods needs no entry in any list."""

import importlib
import pkgutil
from functools import cache
from typing import Any


@cache
def contributions(package: str, name: str) -> tuple[Any, ...]:
    """The value called `name` in each module of the package that has one."""
    found = pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")
    modules = [importlib.import_module(each.name) for each in found]
    return tuple(getattr(module, name) for module in modules if hasattr(module, name))
