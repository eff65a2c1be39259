"""Whole exercises, worked by simulated students on the page's own script and marked again by `check`."""

from collections import Counter
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random

import mpmath
import pytest
from calculating import STYLES, Calculator, habits_of
from support import EXAMPLES, content

import nbexplain
from nbexplain.report.practice.data import LabelKey, NumberKey

pytestmark = pytest.mark.needs("node")
ROUNDED = ["0,36", "0,64", "0,6", "0,4", "0,8", "0,4", "0,22", "0,44", "0,33", "0,67"]  # tennis, up to the scores


@cache
def practice_of(starter):
    return nbexplain.practice(EXAMPLES[starter], variants=2)


def exercises_of(node, practice):
    """Each exercise: its problem's and its own position, its marker and its steps."""
    node.load(practice)
    for problem_position, problem in enumerate(node.content.problems):
        for position, exercise in enumerate(problem.exercises):
            steps = [step for part in exercise.parts for step in part.tasks]
            yield (problem_position, position), practice._markers[position], steps


def work_through(tab, marker, steps, habits, random):
    """The script that the page accepts, and the causes for which it sent an answer back.

    A student who is asked for more digits gives one more. Now and then they reload, resume, or ask for an answer.
    """
    calculator, script, causes = Calculator(), {}, []
    for step in steps:
        askable, key = marker.askable(step.name), step.expects
        if random.random() < 0.05:
            tab = random.choice([tab.reloaded, tab.resumed])()
        if isinstance(key, LabelKey):
            script[step.name] = calculator.label(askable.choice, key.labels) or key.labels[key.right[0]]
            assert tab.answer(script[step.name])["kind"] == "right", script
            continue
        if not isinstance(key, NumberKey):
            tab.reveal()
            continue
        attempt = None if random.random() < 0.05 else habits
        while attempt:
            typed, figure = calculator.answer(askable.step, attempt)
            verdict = tab.answer(typed)
            if verdict["kind"] == "right":
                break
            assert (verdict["kind"], verdict.get("mistakes")) == ("close", None), (script, step.name, typed)
            assert marker.mark(script | {step.name: typed})[step.name].verdict != "correct", (script, typed)
            causes.append(verdict["cause"])
            if verdict["cause"] == "few_digits":
                assert len(figure.as_tuple().digits) < (key.digits or 2), typed
            attempt = attempt.with_another_digit() if verdict["cause"] == "few_digits" else None
        else:
            tab.reveal()
            typed, figure = key.shown, Decimal(key.shown)
        script[step.name], calculator.figures[askable.step] = typed, figure
    marks = marker.mark(script)
    assert [name for name in script if marks[name].points != marks[name].out_of] == [], script
    return causes


@pytest.mark.parametrize("starter", EXAMPLES)
def test_no_honest_student_is_refused_and_check_gives_each_full_marks(node, starter):
    random = Random(starter)
    for place, marker, steps in exercises_of(node, practice_of(starter)):
        for style in STYLES:
            causes = work_through(node.open_at(*place), marker, steps, habits_of(random, style=style), random)
            assert set(causes) <= {"few_digits"}


CASES = Path(__file__).parents[1] / "cases"
UNKNOWN_ALPHA = content(
    "tennis", unknowns={"α": {"from": 0}}, conventions={"alpha": "α"}, ask=["prior.*", "boundary.*"]
)
UNUSUAL = {
    "a root that has no formula": UNKNOWN_ALPHA,
    "rounded parameters": CASES / "lecture-humedad-rounded.toml",
    "three digits, and an accepted mistake": content("laplace", marking={"digits": 3, "accept": ["no-prior"]}),
    "a step asked twice": content("tennis", parts={"a": {"ask": ["prior.*", "score.No"]}, "b": {"ask": ["score.*"]}}),
    "logarithms": content("tennis", ask=["prior.*", "log_score.*", "prediction"]),
}


@pytest.mark.parametrize("name", UNUSUAL)
def test_no_honest_student_is_refused_in_an_unusual_problem(node, name):
    random = Random(name)
    ((place, marker, steps),) = exercises_of(node, nbexplain.practice(UNUSUAL[name], variants=1))
    for digits in (2, 3, 4):
        habits = habits_of(random, style="result", digits=digits)
        assert set(work_through(node.open_at(*place), marker, steps, habits, random)) <= {"few_digits"}


def test_rounding_that_the_page_never_saw_is_told_as_that_and_not_as_wrong(node):
    random, causes = Random(1), Counter()
    for starter in ["exam", "gaussians", "humedad", "risk"]:
        for place, marker, steps in exercises_of(node, practice_of(starter)):
            habits = habits_of(random, style="result", digits=2, rounds_unasked=True)
            causes.update(work_through(node.open_at(*place), marker, steps, habits, random))
    assert causes["rounding"] > 2


@pytest.mark.parametrize("starter", EXAMPLES)
def test_a_guesser_earns_nothing(node, starter):
    """The guesses are random figures, and arithmetic that hides a range. Labels are tried from the wrong ones on."""
    random = Random(starter)
    *_, (place, _, steps) = exercises_of(node, practice_of(starter))
    tab = node.open_at(*place)
    for step in steps:
        key = step.expects
        if isinstance(key, LabelKey):
            wrong = [label for position, label in enumerate(key.labels) if position not in key.right]
            assert {verdict["kind"] for verdict in tab.verdicts(wrong)} <= {"wrong"}
        elif isinstance(key, NumberKey):
            figure = Decimal(key.shown)
            misses = [f"{(figure or 1) * Decimal(factor):.3g}" for factor in ("0.93", "1.08")]
            guesses = [*misses, f"0.{random.randrange(10**5):05}", "0.137/(0.9-0.8)"]
            assert "right" not in [verdict["kind"] for verdict in tab.verdicts(guesses)], (step.name, guesses)
        tab.reveal()
    assert tab.state()["score"] == 0


def after(node, problem, answers):
    node.load(nbexplain.practice(problem, variants=1))
    tab = node.open()
    for typed in answers:
        assert tab.answer(typed)["kind"] == "right" if typed else tab.reveal() is None
    return tab


def responses(tab, answers):
    """What the page says of each answer: its mistakes, or else its cause."""
    verdicts = tab.verdicts(list(answers))
    return {
        typed: " ".join(each.get("mistakes", [each["cause"]])) for typed, each in zip(answers, verdicts, strict=True)
    }


def test_mistakes_are_named_on_the_students_figures_and_never_in_a_step_that_was_right(node):
    tab = after(node, EXAMPLES["tennis"], ROUNDED)
    score = {
        **dict.fromkeys(["0,0276", "0,027648", "0,0274", "0,36·0,6·0,4·0,8·0,4 = 0,028"], "right"),
        "0,03456": "missing-factor",  # 0,36·0,6·0,4·0,4
        "0,0768": "no-prior",
        "3/14*2/14*4/14*2/14*5/14": "wrong",
        "2/5*2/5*4/5*2/5*5/14": "miscopied",
        "0,03": "few_digits",
    }
    assert responses(tab, score) == score
    tab.answer("0,0276")
    tab.answer("0,0137")
    posterior = {
        **dict.fromkeys(["0,0276/(0,0276+0,0137)", "0,6683", "0,0276/0,0413 = 66,8 %", "243/368"], "right"),
        "0,0276": "score-as-posterior",
        "0,3317": "other-class",
        "0,7777": "wrong",  # the key's posterior, had the priors been left out of the scores
    }
    assert responses(tab, posterior) == posterior


def test_a_figure_follows_only_from_figures_that_were_accepted(node):
    tab = after(node, EXAMPLES["tennis"], ["5/14", "9/14", "3/5", "2/5", "4/5", "2/5", "2/9", "4/9", "3/9", "6/9"])
    answers = {"0,027648": "rounding", "0,36·0,6·0,4·0,8·0,4": "right", "0,0274": "right", "0,00": "wrong"}
    assert responses(tab, answers) == answers


def test_an_answer_that_was_shown_counts_as_the_figure_that_was_shown(node):
    tab = after(node, content("tennis", ask=["score.*", "posterior.No"]), ["", ""])  # 0.0274 and 0.0141
    answers = {"0.66024": "right", "0.66033": "right", "0.6683": "maybe_rounding"}
    assert responses(tab, answers) == answers


def test_a_class_follows_from_the_students_figures(node):
    classes = {"a": {"prior": "0.5", "likelihoods": {"x": {"on": "0.334"}}}}
    classes["b"] = {"prior": "0.5", "likelihoods": {"x": {"on": "0.332"}}}
    problem = {"target": "y", "classes": classes, "query": {"x": "on"}, "ask": ["score.*", "prediction"]}
    for scores, verdict in [(["0.17", "0.17"], "right"), (["0.167", "0.166"], "other_label")]:
        assert responses(after(node, problem, scores), ["a", "b"]) == {"a": "right", "b": verdict}


def test_a_root_with_no_formula_is_found_again_from_the_students_figures(node):
    def gap(α):
        no = mpmath.mpf("0.36") * (3 + α) * (2 + α) * (4 + α) * (2 + α) / ((5 + 3 * α) * (5 + 2 * α)) ** 2
        return no - mpmath.mpf("0.64") * (2 + α) * (4 + α) * (3 + α) * (6 + α) / ((9 + 3 * α) * (9 + 2 * α)) ** 2

    rounded, exact = after(node, UNKNOWN_ALPHA, ["0.36", "0.64"]), after(node, UNKNOWN_ALPHA, ["5/14", "9/14"])
    assert any(term[0] == "crossing" for term in node.content.terms if isinstance(term, tuple))
    root = mpmath.nstr(mpmath.findroot(gap, 2), 6)
    assert [tab.answer(root)["kind"] for tab in (rounded, exact)] == ["right", "close"]
