"""Tells the installed packages that the program needs from those of the tests and tools beside them."""

from collections.abc import Iterable
from importlib.metadata import Distribution, distribution, packages_distributions

from packaging.requirements import Requirement

from product import NAME, REQUIREMENTS


def needed_packages() -> list[Distribution]:
    """Return what `pip install` would bring with the program on this system, in alphabetical order."""
    found: dict[str, Distribution] = {}
    waiting = _in_force(REQUIREMENTS)
    while waiting:
        wanted = waiting.pop()
        package = distribution(wanted.name)
        found[package.name] = package
        waiting += _in_force(package.requires or (), *wanted.extras)
    return [found[name] for name in sorted(found, key=str.lower)]


def foreign_modules() -> list[str]:
    """Return the modules of all other packages. An optional import would draw them in, with no notice."""
    needed = {NAME, *(package.name for package in needed_packages())}
    return sorted(module for module, owners in packages_distributions().items() if needed.isdisjoint(owners))


def _in_force(lines: Iterable[str], *extras: str) -> list[Requirement]:
    return [
        each
        for each in map(Requirement, lines)
        if not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in ("", *extras))
    ]
