"""What a student types for a class or an action. It is read only where it can mean one thing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from nbexplain.answers.target_words import TargetWords
from nbexplain.base import limits
from nbexplain.base.words import folded, pattern
from nbexplain.tables.labels import Labels, fold, unaccented

_DRESSING = " \n.,;!¡\"'“”«»*_$✓✔✅"
# "No 66%" and "No: 0.027 > 0.014" choose; "No: 0.34" and "No < 0.5" may only report a figure.
_FIGURES = re.compile(r"(?:(?<![:=]) (?:- )?|: (?=.*[<>]))(?=.*[0-9](?:[.,/][0-9]| ?%))[0-9][-0-9.,/%<>=≈~ ]*$")
_MOST_FIGURES = 80  # characters
# One class as a program prints it: ['No'], np.str_('No'), np.int64(0) or array(['No'], dtype='<U3').
_AS_PYTHON_PRINTS = re.compile(
    r"""(?:(?:np\.\w+|array)\(\[?|\[)(?P<quote>['"]?)(?P<label>[^'",\[\]]+)(?P=quote)\]?(?:, ?dtype=[^()]+)?\)?"""
)


@dataclass(frozen=True)
class ChosenLabels:
    kind: Literal["label", "tie", "blank", "unreadable"]
    labels: tuple[str, ...] = ()  # the one that is chosen, or those that a tie names, if any


def is_blank(typed: str) -> bool:
    """Nothing that shows, or a sign that there is no answer."""
    if typed[:1].isdigit() or len(typed) > limits.ANSWER_CHARACTERS:
        return not typed.strip()
    text = folded(typed)
    return not text.strip("-?¿. ") or pattern("<nothing>").fullmatch(text) is not None


def read_label(typed: str, labels: Labels, target: str, *, are_actions: bool = False) -> ChosenLabels:
    """`target` is the name of what is predicted, as in "Jugar = No" and "no se juega". It names no action."""
    if label := labels.find(typed):
        return ChosenLabels("label", (label,))
    if len(typed) > limits.ANSWER_CHARACTERS:
        return ChosenLabels("blank" if is_blank(typed) else "unreadable")
    if printed := _AS_PYTHON_PRINTS.fullmatch(typed.strip()):
        typed = printed["label"]
    reader = _LabelReader(typed, labels, target, TargetWords(target, () if are_actions else labels))
    if label := reader.label(folded(typed)):
        return ChosenLabels("label", (label,))
    if is_blank(typed):
        return ChosenLabels("blank")
    text = re.sub(r"\\(?:text|textbf|mathrm|boxed)\{([^{}]*)\}", r"\1", folded(typed))
    claimed = ((reader.choice(claim.strip()), allowed_numbers) for claim, allowed_numbers in _claims(text))
    standing = {choice for choice, allowed_numbers in claimed if choice and reader.stands(choice, allowed_numbers)}
    if (
        len({choice.kind for choice in standing}) > 1
        or len({choice.labels for choice in standing if choice.labels}) > 1
    ):
        return ChosenLabels("unreadable")
    return max(standing, key=lambda choice: choice.labels, default=ChosenLabels("unreadable"))


def read_word(typed: str, words: Sequence[str]) -> ChosenLabels | None:
    """Yes, no or none in any language, perhaps with grounds. None if it is no such word."""
    text = folded(typed[: limits.ANSWER_CHARACTERS]).strip(_DRESSING)
    for word in words:
        if found := pattern(rf"<{word}>(?:[,.:]? <{word}>)?(?:$|[,.;:] ?(.*)| (\(.*|<because>.*))").fullmatch(text):
            allowed_numbers = found[1] or found[2] or ""
            is_taken_back = any(pattern(f"<{other}>").fullmatch(allowed_numbers.strip("() .")) for other in words)
            is_unsure = pattern(r"\?|<hedges>").search(allowed_numbers)
            return ChosenLabels("unreadable") if is_taken_back or is_unsure else ChosenLabels("label", (word,))
    return None


def _claims(text: str) -> Iterator[tuple[str, str]]:
    """Each way to part an answer into what it claims and its grounds."""
    yield text, ""
    text = text.rstrip(". ")
    if reason := pattern(r"(?<=\S)(?: -)?[ \n]\(?<because>").search(text):
        yield text[: reason.start()], text[reason.start() :]
    for opening in re.finditer(r"(?<=\S)[ \n]?\((?=(?:[^()]|\([^()]*+\))*+\)$)", text):
        yield text[: opening.start()], text[opening.end() : -1]
    if figures := _FIGURES.search(text, max(0, len(text) - _MOST_FIGURES)):
        yield text[: figures.start()], figures[0]
    if links := list(pattern(r"=>|->|[→⇒∴]|<therefore>").finditer(text)):
        yield text[links[-1].end() :], text[: links[-1].start()]


def _key(text: str) -> str:
    """The class 1 may come back from a spreadsheet as 1.0, or be written +1."""
    number = re.fullmatch(r"(?:\+|(-))?([0-9]+)(?:[.,]0)?", text)
    return "".join(number.groups("")) if number else unaccented(text)


class _LabelReader:
    """Finds the labels in parts of one answer, which are folded."""

    def __init__(self, typed: str, labels: Labels, target: str, target_words: TargetWords) -> None:
        self.typed = typed
        self.target_words = target_words
        self.target = folded(target)
        self.alike: dict[str, list[str]] = {}
        for label in labels:
            self.alike.setdefault(_key(folded(label)), []).append(label)

    def label(self, text: str) -> str | None:
        bare = text.strip(_DRESSING)
        unbracketed = bare[1:-1] if bare[:1] + bare[-1:] in ("()", "[]", "{}") else bare
        for spelling in (text, text.strip(" ."), bare, unbracketed):
            alike = self.alike.get(_key(spelling), [])
            if len(alike) > 1:  # only an accent or a capital tells them apart
                exact = [label for label in alike if _holds(self.typed, label)]
                alike = exact or [label for label in alike if _holds(fold(self.typed), fold(label))]
            if alike:
                return alike[0] if len(alike) == 1 else None
        return None

    def choice(self, claim: str) -> ChosenLabels | None:
        longest = max(map(len, self.alike), default=0) + len(_DRESSING)
        starts = [0, *(gap.end() for gap in re.finditer(r"[\s=:]", claim) if len(claim) - gap.end() <= longest)]
        for start in starts:
            if (label := self.label(claim[start:])) and self.introduces(claim[:start], label):
                return ChosenLabels("label", (label,))
        return self.by_target(claim) or self.tie(claim)

    def by_target(self, claim: str) -> ChosenLabels | None:
        """A class that is said with the target's name, as in "Prediction: not stolen"."""
        if not self.target_words.is_readable:
            return None
        for start in [0, *(gap.end() for gap in re.finditer(r"[\s=:]", claim))]:
            label = self.target_words.label(claim[start:].strip(_DRESSING))
            if label and self.introduces(claim[:start], label):
                return ChosenLabels("label", (label,))
        return None

    def introduces(self, lead: str, label: str) -> bool:
        """Whether the words before a label only say that it is the answer."""
        if self.is_filler(lead):
            return True
        named = re.fullmatch(r"([^=:]*)[=:]([^=:]*)", lead)
        if not named or not self.is_filler(named[2]):
            return False
        name = named[1].strip()
        is_figure = name.startswith("p(") and _key(label).isdigit()  # P(x) = 1
        return not (is_figure or self.label(name) or pattern(r"[!<>/¬]$|^no\b|<hedges,denials,tie>").search(name))

    def is_filler(self, lead: str) -> bool:
        if self.target and (re.search("[=:]", lead) or not self.label(self.target)):
            lead = re.sub(rf"(?<!\w){re.escape(self.target)}(?!\w)", " ", lead, count=1)
        if self.label(lead.strip(" =:")):
            return False
        return not pattern("<choosing,equals>").sub("", lead).strip(" \n=:,*_\"'“«¡$")

    def tie(self, claim: str) -> ChosenLabels | None:
        word = pattern("<tie>").search(claim)
        if word is None:
            return None
        before, after = claim[: word.start()], claim[word.end() :].strip(_DRESSING + ":()")
        if not self.is_filler(before):
            listed = "" if after else pattern("<equals> $").sub("", before)
        elif after:
            listed = pattern("^<between>").sub("", after)
        else:  # with a class Draw, "tie" may mean that class
            return None if any(map(pattern("<tie>").fullmatch, self.alike)) else ChosenLabels("tie")
        named = [self.label(part.strip()) for part in pattern(r",? <and> |[,&/]").split(listed.strip())]
        tied = tuple(dict.fromkeys(filter(None, named)))
        return ChosenLabels("tie", tied) if len(tied) == len(named) > 1 else None

    def stands(self, choice: ChosenLabels, allowed_numbers: str) -> bool:
        """Whether nothing in the grounds takes the claim back."""
        if pattern(r"\?|<hedges>").search(allowed_numbers):
            return False
        if choice.kind == "tie":
            return True
        if pattern("<tie>").search(allowed_numbers):
            return False
        if restated := self.target_words.restated(allowed_numbers.strip(_DRESSING)):  # "No (not stolen)"
            return (restated,) == choice.labels
        if pattern("[0-9<>]|<because,bounds>").search(allowed_numbers) and not self.label(allowed_numbers.strip()):
            return True  # a comparison names the rivals too
        rivals = (key for key, alike in self.alike.items() if alike != list(choice.labels))
        return not pattern("<denials>").search(allowed_numbers) and not any(
            _holds(allowed_numbers, rival) for rival in rivals
        )


def _holds(text: str, label: str) -> bool:
    return label in text and re.search(rf"(?<!\w){re.escape(label)}(?!\w)", text) is not None
