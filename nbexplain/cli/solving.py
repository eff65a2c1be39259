"""nbexplain solve and nbexplain compare."""

from pathlib import Path
from typing import Any

import click

from nbexplain.cli import flags
from nbexplain.cli.console import progress
from nbexplain.cli.flags import PATH, open_problem, show, with_flags

_PROBLEM = (flags.table, flags.kinds, flags.query, flags.reading, flags.conventions)


@with_flags(flags.output, *_PROBLEM, flags.wording, flags.form)
@click.command()
@click.argument("problem", type=PATH)
@click.option("--only", metavar="STEP", multiple=True, help="Just this step; * is a wildcard, as in 'score.*'.")
@click.option("--blank", is_flag=True, help="The student's handout, with gaps for the figures.")
def solve(problem: Path, only: tuple[str, ...], blank: bool, **arguments: Any) -> None:
    """Write the worked solution of a problem.

    PROBLEM is a problem file, or a table with --target and --query. A dash reads standard input.
    """
    from nbexplain.solution import Solution
    from nbexplain.solver import solve as solver

    with progress("Solving"):
        solution = Solution(solver.solve(open_problem(problem, arguments)))
    show(solution, arguments, [problem, arguments["query_from"]], only=only, blank=blank)


@with_flags(flags.output, *_PROBLEM, flags.wording, flags.form)
@click.command()
@click.argument("problem", type=PATH)
def compare(problem: Path, **arguments: Any) -> None:
    """Solve a problem under each preset, and say why they differ."""
    from nbexplain.results.comparison import Comparison

    with progress("Solving"):
        comparison = Comparison(open_problem(problem, arguments))
    show(comparison, arguments, [problem, arguments["query_from"]])
