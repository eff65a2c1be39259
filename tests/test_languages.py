"""The built-in languages agree with each other and with the code."""

import ast
import re
from pathlib import Path

import pytest

import nbexplain
from nbexplain.base.phrases import every_phrase
from nbexplain.marking.mistake_registry import mistake_registry
from nbexplain.questions import QUESTION_TYPES

ENGLISH, SPANISH = every_phrase("en"), every_phrase("es")
# For each function that takes a phrase's key: its table, and the position of the key among the arguments.
KEY_ARGUMENTS = {"Note": ("note.", 0), "Phrase": ("", 0), "input_error": ("error.", 1), "require": ("error.", 2)}


def places(phrase):
    return set(re.findall(r"{(\w+)}", phrase))


def calls_with_a_key():
    for path in Path(nbexplain.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in KEY_ARGUMENTS:
                table, position = KEY_ARGUMENTS[node.func.id]
                if isinstance(key := node.args[position], ast.Constant):
                    yield table + key.value, {keyword.arg for keyword in node.keywords}


def test_both_languages_have_the_same_phrases_and_places():
    assert ENGLISH.keys() == SPANISH.keys()
    assert [key for key in ENGLISH if places(ENGLISH[key]) != places(SPANISH[key])] == ["thousands"]


@pytest.mark.slow
def test_every_error_and_note_has_its_phrase_and_fills_its_places():
    letters = {*"kKnNMmpCXRx", "alpha", "mu", "sigma", "epsilon"}
    calls = list(calls_with_a_key())
    assert len(calls) > 200
    for key, details in calls:
        wanted = places(ENGLISH.get(key) or ENGLISH[f"{key}.other"])
        assert None in details or wanted <= details | (letters if key.startswith("note.") else set()), key


def test_every_mistake_has_its_wording():
    names = mistake_registry(QUESTION_TYPES)
    assert not {f"{table}.{name}" for name in names for table in ("mistake", "meaning")} - ENGLISH.keys()
