"""How time and memory grow when one size is ten times larger."""

from pathlib import Path
from typing import Any

from inputs import TENNIS, categories, in_parts, in_problems, problem_file, table_file
from measure import Cost, nbexplain
from solving import solve_first_row
from teaching import grade_class, make_exam


def growth(folder: Path) -> None:
    page = folder / "growth.html"

    def table(rows: int = 20_000, features: int = 20, classes: int = 3) -> Cost:
        path = table_file(folder / "growth.csv", categories(rows, features, classes))
        return solve_first_row(path, "y", "-o", page)

    def problem(content: dict[str, Any]) -> Cost:
        return nbexplain("solve", problem_file(folder / "growth.toml", content), "-o", page)

    works = [
        ("rows", 100_000, lambda size: table(rows=size)),
        ("features", 50, lambda size: table(features=size)),
        ("classes", 20, lambda size: table(classes=size)),
        ("parts", 4, lambda size: problem(in_parts(size))),
        ("problems", 20, lambda size: problem(in_problems(size))),
        ("students", 300, lambda size: grade_class(folder, size)),
        ("variants", 30, lambda size: make_exam(folder, TENNIS, size, "--no-pdf")),
    ]
    print("\n| Ten times the | From | Time grows | Memory grows |\n|---|--:|--:|--:|")
    for name, size, work in works:
        small, large = work(size), work(10 * size)
        time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
        print(f"| {name} | {size:,} | {time:.1f} | {memory:.1f} |", flush=True)
