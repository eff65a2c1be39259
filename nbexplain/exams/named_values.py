"""The observed values that a text names.

`Outlook = Sunny` and `(Sunny, Cool)` are rewritten for each variant. A value that is a word of a sentence, as in
"a sunny day", cannot be, so it stays in the query of every variant.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sympy import Rational

from nbexplain.base.errors import InputError
from nbexplain.exact.closed import fraction
from nbexplain.exact.decimals import as_text
from nbexplain.exact.numerals import read_number
from nbexplain.exams.passages import Passage
from nbexplain.exams.text_words import any_word, names
from nbexplain.exams.written_numbers import TextEdit
from nbexplain.problem.counts import Frequencies
from nbexplain.problem.problem import JointObservation
from nbexplain.problem.stated import Probabilities
from nbexplain.solver.sheet import Sheet
from nbexplain.solver.workbook import WorkedExercise
from nbexplain.tables.labels import fold

_MARKUP = r"""(?:[\s*_`$"'“”«»{}~]|\\(?:text|math)[a-z]*|\\[,; ])*"""
_VALUE_ENDS = r"(?![^\W_]|[.,/]\d|-\w)"
_NEEDS_NO_ESCAPE = re.compile(r"[^\W_]+(?:[ .-][^\W_]+)*")


class ValueMention(NamedTuple):
    start: int
    end: int
    sheet: int  # the position of a sheet that observes the value
    feature: str

    def edits(self, passage: Passage, written: WorkedExercise, variant: WorkedExercise) -> list[TextEdit]:
        old, new = (observed_values(worked.sheets[self.sheet])[self.feature] for worked in (written, variant))
        typed, measured = passage.text[self.start : self.end], measurement(variant.sheets[self.sheet], self.feature)
        if fold(new) == fold(old):
            return []
        if measured is not None:
            sign = re.search(r"\{,\}|[.,]", typed)
            new = as_text(measured).replace(".", sign[0] if sign else passage.decimal_sign(self.start))
        elif typed != old:
            new = new.lower() if typed.islower() else new.upper() if typed.isupper() else new.capitalize()
        return [TextEdit(self.start, self.end, new)]


def observed_values(sheet: Sheet) -> dict[str, str]:
    """By column, where the query gives it one value."""
    values: dict[str, str] = {}
    for name, asked in sheet.problem.query.items():
        factor = sheet.factor(name)
        if isinstance(asked, JointObservation):
            values |= asked.values
        elif isinstance(asked, str) and factor and factor.is_single:
            values[name] = asked
    return values


def measurement(sheet: Sheet, column: str) -> Rational | None:
    """The number that is observed in a numeric column. None for a label or an unknown."""
    model = sheet.problem.model
    if not (model.features | model.joint_columns)[column].is_numeric:
        return None
    try:
        return fraction(read_number(observed_values(sheet)[column]))
    except InputError:
        return None


def value_mentions(passage: Passage, written: WorkedExercise) -> list[ValueMention]:
    """Each `Feature = value`, and each value in a tuple of all that a part observes."""
    by_start: dict[int, ValueMention] = {}
    for position, sheet in enumerate([] if passage.is_shared else written.sheets):
        values = {column: _value_pattern(sheet, column) for column in observed_values(sheet)}
        patterns = [
            (rf"(?<![^\W_]){_label_pattern(column)}{_MARKUP}={{1,2}}{_MARKUP}({value}){_VALUE_ENDS}", [column])
            for column, value in values.items()
        ]
        if len(values) > 1:
            items = "[,;]".join(f"{_MARKUP}({value}){_MARKUP}" for value in values.values())
            patterns.append((rf"(?:[(\[<⟨]|\\langle){items}(?:[)\]>⟩]|\\right|\\rangle)", list(values)))
        for pattern, columns in patterns:
            for match in re.finditer(pattern, passage.readable, re.IGNORECASE):
                for group, column in enumerate(columns, 1):
                    if _can_rewrite(sheet, column):
                        by_start.setdefault(match.start(group), ValueMention(*match.span(group), position, column))
    return list(by_start.values())


def named_values(passage: Passage, written: WorkedExercise) -> Iterator[tuple[str, str]]:
    """Each feature and observed value that the words name. "Has a rash" names the value of Rash = yes."""
    is_exact = passage.key == "title"  # which names the subject more often than what is observed
    for sheet in written.sheets:
        for column, value in observed_values(sheet).items():
            is_yes_or_no = re.fullmatch(any_word("yes_or_no"), fold(value))
            is_named = names(passage.readable, value, is_exact=is_exact)
            if measurement(sheet, column) is None and (is_named or (is_yes_or_no and names(passage.readable, column))):
                yield column, value


def named_sequences(passage: Passage, written: WorkedExercise) -> Iterator[str]:
    """The features that are observed several times, such as tosses or words, whose observations the words name."""
    for factor in (factor for sheet in written.sheets for factor in sheet.factors if not factor.is_single):
        labels = [seen.value for seen in factor.observations if seen.times]
        if factor.kind == "categorical":
            labels.append(factor.feature)
        if any(names(passage.readable, label, is_exact=passage.key == "title") for label in labels):
            yield factor.feature


def _label_pattern(label: str) -> str:
    return r"(?:[\s_~]|\\[_ ,])+".join(map(re.escape, re.split(r"[\s_]+", label)))


def _value_pattern(sheet: Sheet, column: str) -> str:
    if (measured := measurement(sheet, column)) is None:
        return _label_pattern(observed_values(sheet)[column])
    return re.escape(as_text(measured)).replace(r"\.", r"(?:[.,]|\{,\})")


def _can_rewrite(sheet: Sheet, column: str) -> bool:
    """Whether any value can be put into Markdown or maths as it is."""
    known = sheet.problem.model.knowledge.get(column)
    if measurement(sheet, column) is not None:
        return True
    return isinstance(known, Frequencies | Probabilities) and all(map(_NEEDS_NO_ESCAPE.fullmatch, known.values))
