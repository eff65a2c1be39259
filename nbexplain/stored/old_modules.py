"""Lets a plain `pickle.load` read the pickles of releases 708bde8 and 9095f1f, which name those releases' modules.

Some of those modules are gone, and others now hold different classes under the old names. So no internal class is
looked up at all: the unpickler is given an inert `OldRecord` class for each, and `old_pickles` reads the records.

1. An old pickle starts with a public class in a module that is gone, such as `nbexplain.solution.Solution`.
   `_PublicModuleFinder` supplies that module, and installs an audit hook. Other processes never get the hook.
2. Python tells the hook of each class that an unpickler is about to look up. The hook arranges for that one look-up,
   in that one thread, to give a record class. An ordinary import still sees the module as it is today.
"""

import sys
import threading
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_PUBLIC_CLASSES = {
    "nbexplain.errors": ["InputError"],
    "nbexplain.estimator": ["NaiveBayes"],
    "nbexplain.marks": ["Marks", "MarkedAnswer"],
    "nbexplain.solution": ["Solution", "Values"],
    "nbexplain.results": [],
    "nbexplain.results.comparison": ["Comparison"],
    "nbexplain.results.exam": ["Exam"],
    "nbexplain.results.practice": ["Practice"],
}
# Nothing that is pickled today names a class in one of these.
_OLD_PACKAGES = tuple(
    f"nbexplain.{name}"
    for name in ("errors", "phrases", "exact", "exams", "marking", "problem", "report", "solver", "tables", "typeset")
)
_unpickler = threading.local()  # `wants` is the module and the name that this thread is about to look up


def install() -> None:
    sys.meta_path.append(_PublicModuleFinder())


@cache
def intercept_unpickling() -> None:
    sys.addaudithook(_before_look_up)


class _PublicModuleFinder:
    """The import system's finder and loader for the old modules of the public classes."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if name in _PUBLIC_CLASSES else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        intercept_unpickling()
        for name in _PUBLIC_CLASSES[module.__name__]:
            setattr(module, name, _blank_maker(name))


def _blank_maker(class_name: str) -> type:
    """A class whose only use is to give pickle a blank instance of the public class of that name."""

    class BlankMaker:
        def __new__(cls, *arguments: Any) -> Any:
            public_class = getattr(import_module("nbexplain"), class_name)
            return public_class.__new__(public_class, *arguments)

    return BlankMaker


def _before_look_up(event: str, arguments: tuple[Any, ...]) -> None:
    if event != "pickle.find_class":
        return
    module_name, name = arguments
    if not module_name.startswith(_OLD_PACKAGES) or name in _PUBLIC_CLASSES.get(module_name, ()):
        return
    try:
        module = import_module(module_name)
    except ModuleNotFoundError:
        module = sys.modules.setdefault(module_name, ModuleType(module_name))
    module.__class__ = _InterceptedModule
    _unpickler.wants = module, name


class _InterceptedModule(ModuleType):
    """A module that gives a record class to the unpickler, and its own attributes to everyone else."""

    def __getattribute__(self, name: str) -> Any:
        if getattr(_unpickler, "wants", None) != (self, name):
            return super().__getattribute__(name)
        del _unpickler.wants
        from nbexplain.stored.old_pickles import record_class

        return record_class(name)
