"""What every type of question must do. Each type in the table is tried on the example.toml in its folder."""

import json
import pickle
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import nbexplain
from nbexplain import questions
from nbexplain.api.opening import open_problem
from nbexplain.app.editing.patterns import FURTHER, family_of
from nbexplain.base.phrases import built_in, every_phrase
from nbexplain.exact.decimals import to_significant
from nbexplain.exact.interval import enclose
from nbexplain.marking.mistake_registry import mistake_registry
from nbexplain.marking.mistakes import GENERAL_MISTAKES
from nbexplain.questions import QUESTION_TYPES
from nbexplain.solver.roles import GENERAL_ROLES, role_of
from nbexplain.solver.workbook import work

FOLDER = Path(questions.__file__).parent
each_type = pytest.mark.parametrize("question_type", QUESTION_TYPES, ids=lambda question_type: question_type.name)
each_language = pytest.mark.parametrize("language", built_in())


def example(question_type):
    return FOLDER / question_type.name / "example.toml"


@cache
def asked(question_type, path=None):
    """The questions of this type that its example asks, or that the problem at `path` does."""
    workbook = work(open_problem(path or example(question_type)).load(), QUESTION_TYPES)
    askables = (askable for part in workbook.parts for askable in part.asked)
    return [askable for askable in askables if role_of(askable.answer).question_type is question_type]


def right_answers(askables):
    return {a.name: str(to_significant(a.step, 6)) if a.step else a.choice.winners[0] for a in askables}


def mistaken_formulas(question_type):
    """The name and the step of each asked figure, with each mistake and formula that its type has for it."""
    for askable in (askable for askable in asked(question_type) if askable.step):
        steps = askable.part.sheet.question_steps(question_type)
        for mistake, ways in steps.mistaken_formulas(askable.step).items():
            yield from ((askable.name, askable.step, mistake, formula) for formula in ways.values())


def one_line(text):
    return " ".join(text.split())


def test_the_table_has_every_folder_and_no_name_twice():
    folders = {path.parent.name for path in FOLDER.glob("*/__init__.py")}
    assert sorted(question_type.name for question_type in QUESTION_TYPES) == sorted(folders)
    roles = [*GENERAL_ROLES, *(role for question_type in QUESTION_TYPES for role in question_type.roles)]
    mistakes = {*GENERAL_MISTAKES, *(mistake for question_type in QUESTION_TYPES for mistake in question_type.mistakes)}
    for names in (roles, [mistake.name for mistake in mistakes]):
        assert [name for name, uses in Counter(names).items() if uses > 1] == []


@each_type
def test_its_example_asks_each_role_and_the_solution_has_each_answer(question_type):
    assert {askable.answer.role for askable in asked(question_type)} == set(question_type.roles)
    solution = nbexplain.solve(example(question_type))
    data = json.loads(solution.render("json"))
    assert {askable.name for askable in asked(question_type)} <= data["steps"].keys() | data["choices"].keys()
    assert pickle.loads(pickle.dumps(solution)).render() == solution.render()


@each_type
@each_language
def test_it_is_printed_in_each_way(question_type, language):
    solution = nbexplain.solve(example(question_type))
    ways = [{"detail": "full"}, {"detail": "brief"}, {"questions": True}, {"blank": True}]
    texts = [solution.render(language=language, **way) for way in ways]
    assert len(set(texts)) == len(ways)
    html = solution.render("html", language=language)
    for askable in asked(question_type):
        assert solution.render(language=language, only=[askable.name]).strip()
        assert askable.choice or role_of(askable.step).whole or f'"{askable.name}"' in html
    assert r"\end{document}" in solution.render("latex", language=language)


@each_type
def test_right_answers_earn_full_marks_and_a_guess_earns_none(question_type):
    solution, answers = nbexplain.solve(example(question_type)), right_answers(asked(question_type))
    marks = solution.check(answers)
    assert {name: marks[name].verdict for name in answers} == dict.fromkeys(answers, "correct")
    for name in (askable.name for askable in asked(question_type) if askable.step):
        guess = solution.check({name: "0.7123"})[name]
        assert (guess.verdict, list(guess.mistakes)) == ("wrong", []), name


@each_type
def test_each_mistake_is_declared_diagnosed_and_explained(question_type):
    solution, registry = nbexplain.solve(example(question_type)), mistake_registry(QUESTION_TYPES)
    diagnosed = set()
    for name, step, mistake, formula in mistaken_formulas(question_type):
        assert registry.get(mistake.name) is mistake, f"{mistake.name} is not declared"
        if enclose(formula).meets(enclose(step)):  # here the mistake happens to give the right value
            continue
        marks = solution.check({name: str(to_significant(formula, 6))})
        assert marks[name].verdict == "wrong", (name, mistake.name)
        if mistake in question_type.mistakes and mistake.name in marks[name].mistakes:
            diagnosed.add(mistake.name)
            for language in built_in():
                phrases = every_phrase(language)
                opening = phrases[f"mistake.{mistake.name}"].partition("{")[0]
                assert one_line(opening) in one_line(marks.render(language=language))
                assert phrases[f"meaning.{mistake.name}"]
    assert diagnosed == {mistake.name for mistake in question_type.mistakes}


@pytest.mark.slow
@each_type
def test_an_exam_asks_it_in_each_variant_and_its_key_earns_full_marks(question_type, tmp_path):
    nbexplain.exam(example(question_type), variants=2, seed=1).save(tmp_path, pdf=False)
    names = [askable.name for askable in asked(question_type)]
    assert set(names) <= set((tmp_path / "responses.csv").read_text("utf-8-sig").strip().split(","))
    assert "NUMERICAL" in (tmp_path / "moodle.xml").read_text("utf-8")
    variants = sorted(tmp_path.glob("variants/*.toml"))
    assert len(variants) == 2
    for variant in variants:
        marks = nbexplain.solve(variant).check(right_answers(asked(question_type, variant)))
        assert [marks[name].verdict for name in names] == ["correct"] * len(names)


@each_type
@each_language
def test_the_practice_page_has_each_question_with_hints(question_type, language):
    practice = nbexplain.practice(example(question_type), variants=1, language=language)
    exercise = practice._page.content.problems[0].exercises[0]
    hints = {task.name: task.hints for part in exercise.parts for task in part.tasks}
    for askable in asked(question_type):
        assert hints[askable.name], askable.name
        assert askable.name in practice.render()


@each_type
@each_language
def test_the_app_offers_it(question_type, language):
    phrases = every_phrase(language)
    assert question_type.offered
    assert phrases[f"app.write.family.{question_type.family}"]
    for pattern in question_type.offered:
        assert pattern in FURTHER[family_of(pattern)]
        assert pattern.partition(".")[0] in question_type.roles
        assert phrases[f"app.ask.{pattern}"]
