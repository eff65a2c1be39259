"""Keeping a lecturer's text true in each variant: what it repeats is rewritten, or kept, or the exam is refused."""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple

from nbexplain.base.errors import InputError, Phrase, clipped, fault, listing
from nbexplain.exams.figure_mentions import Certainty, FigureMention, figure_mentions
from nbexplain.exams.named_values import ValueMention, named_sequences, named_values, value_mentions
from nbexplain.exams.passages import Passage, edited
from nbexplain.exams.problem_figures import FigureKey, ProblemFigure, quantities_of
from nbexplain.exams.text_words import any_word, names
from nbexplain.exams.written_numbers import TextEdit
from nbexplain.solver.workbook import WorkedExercise
from nbexplain.tables.labels import fold, tidy

_QUOTED_CONTEXT = 20  # characters on each side of a number, in an error
_MOST_NAMES = 4  # of figures, in an error


class _ReadPassage(NamedTuple):
    passage: Passage  # with its `values` hidden
    values: list[ValueMention]
    figures: list[FigureMention]


class VariantText:
    """The passages that may speak of one exercise, and what they repeat of it."""

    def __init__(self, written: WorkedExercise, passages: list[Passage]) -> None:
        self.written = written
        quantities = quantities_of(written) if passages else {}
        self._passages = []
        for passage in passages:
            values = value_mentions(passage, written)
            rest = passage.hiding((value.start, value.end) for value in values)
            self._passages.append(_ReadPassage(rest, values, list(figure_mentions(rest, quantities))))

    def keeps_value(self, feature: str, value: str) -> bool:
        """Whether the text needs a value to stay in the query, because it names it or gives a figure about it."""
        return (fold(feature), fold(value)) in self._kept_values

    @cached_property
    def kept_features(self) -> set[str]:
        """Those that are observed several times, and whose observations must stay as they are."""
        return {feature for read in self._passages for feature in named_sequences(read.passage, self.written)}

    def names_together(self, label: str, value: str) -> bool:
        """Whether one sentence has both a class and a value."""
        sentences = (sentence for read in self._passages for sentence in read.passage.sentences)
        return any(names(sentence, value) and names(sentence, label, is_exact=True) for sentence in sentences)

    def rewritten(self, content: dict[str, Any], variant: WorkedExercise) -> dict[str, Any]:
        """A variant's file with its own figures in its text. Raises InputError where those are not certain."""
        quantities = quantities_of(variant) if any(read.figures for read in self._passages) else {}
        content = deepcopy(content)
        parts = {tidy(label): keys for label, keys in content.get("parts", {}).items()}
        for passage, values, figures in self._passages:
            self._check_predictions(passage, variant)
            edits = [edit for value in values for edit in value.edits(passage, self.written, variant)]
            edits += (edit for figure in figures for edit in self._figure_edits(passage, figure, quantities))
            if edits:
                parts.get(passage.part, content)[passage.key] = edited(passage.text, edits)
        return content

    @cached_property
    def _kept_values(self) -> set[tuple[str, str]]:
        named = [pair for read in self._passages for pair in named_values(read.passage, self.written)]
        figures = (figure for read in self._passages for figure in read.figures)
        cells = (meaning.quantity.cell for figure in figures for meaning in figure.meanings)
        return {(fold(feature), fold(value)) for feature, value in (*named, *filter(None, cells))}

    def _figure_edits(
        self, passage: Passage, figure: FigureMention, quantities: dict[FigureKey, ProblemFigure]
    ) -> tuple[TextEdit, ...]:
        sign = passage.decimal_sign(figure.start)
        outcomes = {meaning.edits(quantities.get(meaning.key), sign) for meaning in figure.meanings}
        is_certain = any(meaning.certainty is Certainty.CERTAIN for meaning in figure.meanings)
        edits = outcomes.pop() if len(outcomes) == 1 else None
        if edits is None or (edits and (passage.is_shared or not is_certain)):
            raise self._refusal(passage, figure)
        return edits

    def _refusal(self, passage: Passage, figure: FigureMention) -> InputError:
        figures = dict.fromkeys(self._full_name(meaning.key, passage) for meaning in figure.meanings)
        typed = passage.text[figure.start : figure.end]
        around = passage.text[max(0, figure.start - _QUOTED_CONTEXT) : figure.end + _QUOTED_CONTEXT]
        details = {"typed": clipped(typed), "around": tidy(around), "names": listing(figures, _MOST_NAMES)}
        return fault(passage.place, "text_repeats_figure", remedy=self._remedy(passage, figure), **details)

    def _remedy(self, passage: Passage, figure: FigureMention) -> Phrase:
        key = next((meaning.key for meaning in figure.meanings if meaning.quantity.has_placeholder), None)
        if key is None:
            return Phrase("text_remedy.reword")
        percentage = ":%" if passage.text[figure.end - 1] == "%" else ""
        placeholder = f"{{{self._full_name(key, passage)}{percentage}}}"
        if not passage.is_markdown:
            return Phrase("text_remedy.plain", placeholder=placeholder)
        return Phrase(
            "text_remedy.maths" if passage.is_maths(figure.start) else "text_remedy.text", placeholder=placeholder
        )

    def _full_name(self, key: FigureKey, passage: Passage) -> str:
        number = self.written.number if passage.is_shared else None
        return ".".join(filter(None, [str(number or ""), key.part if key.part != passage.part else "", key.name]))

    def _check_predictions(self, passage: Passage, variant: WorkedExercise) -> None:
        """A model answer that says which class wins would be wrong in the variants where another does."""
        if passage.key != "answer":
            return
        for part, new in zip(self.written.parts, variant.parts, strict=True):
            for name, choice in part.sheet.choices.items() if part.sheet and part.sheet.factors else ():
                assert new.sheet
                if name not in new.sheet.choices or new.sheet.choices[name].winners != choice.winners:
                    for label in _announced(passage.readable, choice.winners):
                        placeholder = f"{{{self._full_name(FigureKey(part.part.label, name), passage)}}}"
                        raise fault(passage.place, "text_names_winner", label=label, placeholder=placeholder)


def _announced(text: str, labels: list[str]) -> Iterator[str]:
    """The labels that a text gives as the outcome: "we predict Yes", or "Yes wins"."""
    markup = r"""[*_`"'“”«»]*"""
    for label in labels:
        name = rf"(?<![^\W_]){markup}(?i:{re.escape(label)}){markup}(?!\w)"
        ends_clause = rf"(?=\s*(?:[.,;:()]|\Z|{any_word('reasons')}\b))"
        after_verb = rf"\b(?i:{any_word('predicts')})\b[^.,;]{{0,30}}?{name}{ends_clause}"
        if re.search(rf"{after_verb}|{name}\s+{any_word('wins')}\b", text):
            yield label
