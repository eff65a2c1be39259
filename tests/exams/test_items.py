"""The list of items that every exporter prints."""

from fractions import Fraction

from support import content, naive_steps
from sympy import Rational

from nbexplain.api.opening import open_problem
from nbexplain.exact.expr import number
from nbexplain.exact.interval import Interval, enclose
from nbexplain.exams.items import list_items
from nbexplain.marking.marker import Marker
from nbexplain.marking.scheme import read_scheme
from nbexplain.questions import QUESTION_TYPES
from nbexplain.solver.workbook import work


def items_of(problem, **options):
    workbook = work(open_problem(problem).load(), QUESTION_TYPES)
    return {item.name: item for item in list_items(Marker(workbook, read_scheme(workbook)), **options).items}


def test_an_item_has_its_number_points_key_and_mistakes():
    problem = content("tennis", marking={"steps": ["prior.No", "score.No", "prediction"], "points": {"score.No": 2}})
    items, key = items_of(problem), naive_steps(problem)
    assert [(item.number, item.points) for item in items.values()] == [("1", 1), ("2", 2), ("3", 1)]
    score = items["score.No"].values
    assert abs(Fraction(score.key.in_full.value) - key["score.No"]) < Fraction(1, 10**50)
    values = {mistake.name: mistaken.value for mistaken in score.mistaken for mistake in mistaken.mistakes}
    assert values["no-prior"].meets(Interval.around(Rational(key["likelihood.No"])))
    assert items["prediction"].values is None


def test_a_mistake_that_the_course_accepts_gives_a_right_value():
    values = items_of(content("tennis", marking={"steps": ["score.No"], "accept": ["no-prior"]}))["score.No"].values
    assert [right.in_full.value for right in values.right[1:]] == [Rational(3 * 2 * 4 * 2, 5**4)]
    assert "no-prior" not in [mistake.name for mistaken in values.mistaken for mistake in mistaken.mistakes]


def test_a_formula_is_over_the_nearest_earlier_items():
    items = items_of(content("tennis", ask=["prior.No", "score.No", "prior.Yes", "posterior.No", "score.Yes"]))
    assert [list(item.uses.values()) for item in items.values()] == [
        [],
        ["prior.No"],
        [],
        ["score.No", "prior.Yes"],  # score.Yes is not asked until later
        ["prior.Yes"],
    ]
    typed = {"score.No": Rational(2, 100), "prior.Yes": Rational(6, 10)}
    posterior = items["posterior.No"]
    carried = enclose(posterior.formula, changes={step: number(typed[name]) for step, name in posterior.uses.items()})
    score_of_yes = Rational(2 * 4 * 3 * 6, 9**4) * typed["prior.Yes"]
    assert carried.meets(Interval.around(typed["score.No"] / (typed["score.No"] + score_of_yes)))


def test_a_choice_and_a_repeated_step_use_the_earlier_items():
    parts = {"a": {"ask": ["score.*", "prediction"]}, "b": {"ask": ["score.No"]}}
    items = items_of(content("tennis", parts=parts))
    assert set(items["a.prediction"].uses.values()) == {"a.score.No", "a.score.Yes"}
    assert items["b.score.No"].uses == {items["b.score.No"].formula: "a.score.No"}


def test_only_a_thorough_list_has_the_costly_values():
    problem = content("tennis", ask=["likelihood.No.Outlook"])
    (quick,), (thorough,) = (items_of(problem, thorough=choice).values() for choice in (False, True))
    assert quick.values.key.working_numbers is None
    assert thorough.values.key.working_numbers.figures
    assert len(quick.values.mistaken) < len(thorough.values.mistaken)
