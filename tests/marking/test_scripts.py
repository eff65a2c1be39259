"""Whole scripts of simulated students. NBEXPLAIN_SEEDS=500 tries many more of them."""

import os
from contextlib import suppress
from random import Random

import mpmath
import pytest
from marking.students import MADE_IN, Exercise, kind_of
from support import written

import nbexplain

SEEDS = range(int(os.environ.get("NBEXPLAIN_SEEDS", "6")))
DIGITS = 5
pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def calculator():
    with mpmath.workdps(45):
        yield


def setting(seed):
    random = Random(seed)
    exercise = Exercise(random)
    return random, exercise, nbexplain.solve(exercise.problem)


def is_within(value, key, share):
    return abs(value - key) <= share * abs(key)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_consistent_mistake_costs_only_where_it_is_made(seed):
    random, exercise, solution = setting(seed)
    scripts = {}
    for mistake in MADE_IN:
        with suppress(ZeroDivisionError):  # it leaves a class with no score, and so with no logarithm
            scripts[mistake] = exercise.script(exercise.worked(mistake), DIGITS)
    for mistake in random.sample(sorted(scripts), 8):
        script = scripts[mistake]
        marks = solution.check(script).answers
        lost = [name for name, mark in marks.items() if mark.points < mark.out_of]
        elsewhere = [name for name in lost if kind_of(name) not in MADE_IN[mistake]]
        # Made only in steps that are not asked, it costs the first answer that shows it.
        assert len(elsewhere) <= (elsewhere == lost), (mistake, {name: marks[name] for name in lost})
        wrong = [name for name in lost if marks[name].verdict == "wrong" and "prediction" not in name]
        for name in wrong:
            assert mistake in marks[name].mistakes, (mistake, name, marks[name])
            first = marks[name].mistakes[0]
            assert all(first in marks[other].mistakes for other in wrong), (mistake, name, marks[name])
            if first in scripts and len(set(map(script.get, wrong))) > 1:  # one figure may come of another way of it
                assert all(scripts[first][other] == script[other] for other in wrong), (mistake, name, marks[name])


@pytest.mark.parametrize("seed", SEEDS)
def test_rounding_any_factors_to_one_precision_is_never_wrong(seed):
    random, exercise, solution = setting(seed)
    for _ in range(4):
        share, precision, digits = random.random(), random.randint(2, 4), {}

        def use(name, value):
            if kind_of(name) not in ("prior", "cell", "density"):
                return value
            kept = digits.setdefault(name[2:], precision if random.random() < share else 30)  # noqa: B023
            return mpmath.mpf(written(value, kept))

        steps = exercise.worked(use=use)
        script = exercise.script(steps, random.randint(3, 6))
        script |= {name: written(steps[name], min(6, digits[name[2:]])) for name in script if name[2:] in digits}
        marks = solution.check(script).answers
        for name, mark in marks.items():
            if "prediction" not in name and is_within(steps[name], exercise.key[name], 0.25):
                assert mark.verdict != "wrong", (name, mark)


def guesses(random, exercise):
    labels = {name: random.choice(exercise.classes) for name in exercise.asked if "prediction" in name}
    for figure in ("1", "1/2"):
        yield dict.fromkeys(exercise.asked, figure) | labels
    invented = {}

    def use(name, value):
        if kind_of(name) not in ("prior", "cell", "mean", "variance"):
            return value
        return invented.setdefault(name[2:], mpmath.mpf(random.randint(1001, 9999)) / 10_000)

    yield exercise.script(exercise.worked(use=use), DIGITS)


@pytest.mark.parametrize("seed", SEEDS)
def test_guessing_earns_nothing(seed):
    random, exercise, solution = setting(seed)
    for script in guesses(random, exercise):
        marks = solution.check(script).answers
        figures = {name: mark for name, mark in marks.items() if "prediction" not in name}
        lucky = [name for name, mark in figures.items() if mark.verdict in ("correct", "close")]
        for name in lucky:
            typed = mpmath.mpf(1) / 2 if script[name] == "1/2" else mpmath.mpf(script[name])
            assert is_within(typed, exercise.key[name], 0.25) or is_within(typed / 100, exercise.key[name], 0.01), name
        if not lucky and len({name[2:] for name in figures}) > 2:
            assert {name: mark for name, mark in marks.items() if mark.verdict == "carried"} == {}
