"""Simulated students on random problems. They compute with Fractions and mpmath, apart from the product."""

from fractions import Fraction
from math import prod
from random import Random

import mpmath
import pytest
from support import naive_steps, random_problem, real, written

import nbexplain


def setting(seed):
    random = Random(seed)
    problem = random_problem(random, gaussian=seed % 2, alpha=1)
    return random, problem, nbexplain.solve(problem), naive_steps(problem)


def worked_by_hand(problem, key, write, *, copies, slip=None):
    """Every step. A student who `copies` goes on from the figure written down, and not from the calculator's."""
    sheet, used = {}, {}

    def note(name, value):
        value = real(value) * (slip[1] if slip and slip[0] == name else 1)
        sheet[name] = write(value)
        used[name] = mpmath.mpf(sheet[name]) if copies else value
        return used[name]

    classes = [name.removeprefix("prior.") for name in key if name.startswith("prior.")]
    for label in classes:
        factors = []
        for feature, asked in problem["query"].items():
            value = key[f"likelihood.{label}.{feature}"]
            if feature == "x":
                mean = note(f"mean.{label}.x", key[f"mean.{label}.x"])
                sd = note(f"sd.{label}.x", mpmath.sqrt(note(f"variance.{label}.x", key[f"variance.{label}.x"])))
                value = mpmath.npdf(mpmath.mpf(asked), mean, sd)
            factors.append(note(f"likelihood.{label}.{feature}", value))
        note(
            f"score.{label}", note(f"likelihood.{label}", prod(factors)) * note(f"prior.{label}", key[f"prior.{label}"])
        )
    evidence = note("evidence", sum(used[f"score.{label}"] for label in classes))
    posteriors = {label: note(f"posterior.{label}", used[f"score.{label}"] / evidence) for label in classes}
    return sheet | {"prediction": max(posteriors, key=posteriors.get)}


@pytest.fixture(autouse=True)
def calculator():
    with mpmath.workdps(45):
        yield


@pytest.mark.parametrize("seed", range(24))
def test_rounding_or_cutting_every_step_costs_nothing(seed):
    _, problem, solution, key = setting(seed)
    for digits in (2, 3, 4):
        for cut, copies in [(False, False), (False, True), (True, False), (True, True)]:
            sheet = worked_by_hand(problem, key, lambda value: written(value, digits, cut=cut), copies=copies)  # noqa: B023
            marks = solution.check(sheet)
            assert {name: mark for name, mark in marks.answers.items() if mark.points != 1} == {}


@pytest.mark.parametrize("seed", range(24))
def test_one_slip_costs_that_step_alone(seed):
    random, problem, solution, key = setting(seed)
    for name in random.sample(sorted(name for name in key if name != "evidence"), 5):
        slip = name, random.uniform(0.4, 0.7)
        sheet = worked_by_hand(problem, key, lambda value: written(value, 4), copies=random.random() < 0.5, slip=slip)
        lost = [step for step, mark in solution.check(sheet).answers.items() if mark.points != 1]
        assert lost == [name]


@pytest.mark.slow
def test_a_guess_a_fifth_off_is_never_correct_and_seldom_close():
    verdicts = []
    for seed in range(30):
        _, _, solution, key = setting(seed)
        for name, value in key.items():
            for factor in (Fraction(4, 5), Fraction(6, 5)) if value else ():
                verdicts.append(solution.check({name: written(real(value) * real(factor), 3)})[name].verdict)
    assert len(verdicts) > 1000
    assert set(verdicts) <= {"wrong", "close"}
    assert verdicts.count("close") <= len(verdicts) / 100  # a small density or deviation, cut short, does move so far
