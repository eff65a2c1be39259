"""Work naive Bayes problems exactly, show every step, and mark the answers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from nbexplain.errors import InputError

if TYPE_CHECKING:
    from nbexplain.estimator import NaiveBayes
    from nbexplain.fitted import explain
    from nbexplain.results.comparison import compare
    from nbexplain.results.exam import exam
    from nbexplain.results.grades import grade
    from nbexplain.results.practice import practice
    from nbexplain.solution import Solution, solve

__all__ = ["InputError", "NaiveBayes", "Solution", "compare", "exam", "explain", "grade", "practice", "solve"]

# Loaded on first use, so that `nbexplain --help` waits for neither sympy nor numpy.
_HOMES = {
    "NaiveBayes": "estimator",
    "Solution": "solution",
    "compare": "results.comparison",
    "exam": "results.exam",
    "explain": "fitted",
    "grade": "results.grades",
    "practice": "results.practice",
    "solve": "solution",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'nbexplain' has no attribute {name!r}")
    return getattr(import_module(f"nbexplain.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
