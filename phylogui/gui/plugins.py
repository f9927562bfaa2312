"""Finding what the modules of a package contribute, so that a new family of methods needs no entry in any list."""

import importlib
import pkgutil
from functools import cache
from typing import Any


def modules_of(package: str) -> list[str]:
    return [each.name for each in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}.")]


@cache
def contributions(package: str, name: str) -> tuple[Any, ...]:
    """The value called `name` in each module of the package that has one."""
    modules = map(importlib.import_module, modules_of(package))
    return tuple(getattr(module, name) for module in modules if hasattr(module, name))
