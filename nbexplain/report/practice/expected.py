"""What the page takes for the answer to a step, and what it says of each wrong one that can be foreseen."""

from collections.abc import Iterator

from nbexplain.exact.closed import fraction
from nbexplain.exact.decimals import Decimals
from nbexplain.exact.expr import Step, operands
from nbexplain.exact.interval import Interval
from nbexplain.report.marked.feedback import Tutor
from nbexplain.report.papers.accepted import Allowed, accepted, decimals
from nbexplain.report.practice.data import Compared, Counted, Figure, Label, Mistake, Number, Right
from nbexplain.report.practice.markup import Markup
from nbexplain.solver.estimates import Frequency
from nbexplain.solver.roles import is_density, role_of

_DIGITS = 12  # of any figure but a right answer
_MOST_EXPONENT = 10**9  # that can be typed
_MOST_SOURCES = 200  # of a step whose grounds and counts are listed


def expected(tutor: Tutor, name: str, markup: Markup) -> Number | Label | Compared:
    askable = tutor.marker.askable(name)
    if options := tutor.telling.options_of(askable):
        return Label(labels=list(options), right=[at for at, is_right in enumerate(options.values()) if is_right])
    if (step := askable.step) is None or step.symbolic:
        return Compared(is_prose=step is None)
    answers = accepted(tutor, name, long_shots=True)
    if not _can_be_typed(answers.allowed[0].value):
        return Compared()
    is_listed = len(step.sources) <= _MOST_SOURCES
    precision, role = tutor.marker.judges[askable.part].precision(step), role_of(step)
    return Number(
        right=[_right(allowed, is_listed=is_listed) for allowed in answers.allowed],
        mistakes=[
            Mistake(value=value, names=list(mistaken.mistakes), feedback=markup.text(mistaken.feedback))
            for mistaken in answers.mistaken
            for value in _figures([mistaken.value])
        ],
        counted=list(_counted(tutor, name, step, markup)) if is_listed else [],
        digits=precision.digits,
        zero_rounds=precision.zero_rounds,
        has_unit=role.has_unit,
        is_odds=role.odds,
        is_whole=role.whole,
        is_share=role.range in ("probability", "likelihood") and not is_density(step),
        is_worked=not role.whole and any(not role_of(source).is_given for source in step.inputs),
    )


def _right(allowed: Allowed, *, is_listed: bool) -> Right:
    if not is_listed:
        return Right(value=_figure(allowed.value), figures=None)
    figures = _figures(allowed.grounds._figures)
    by_products = [figure for figure in _figures(allowed.grounds._by_products) if figure not in figures]
    return Right(value=_figure(allowed.value), figures=figures, by_products=by_products)


def _counted(tutor: Tutor, name: str, step: Step, markup: Markup) -> Iterator[Counted]:
    """The marker's own words for a miscount give the counts, and so the answer."""
    sites = (site for site in (step, *step.sources) if isinstance(site, Frequency))
    for site in sorted(sites, key=lambda site: site.name):
        top, bottom = map(fraction, operands(site.formula))
        if top is not None and bottom is not None and top.is_integer and bottom.is_integer:
            feedback = tutor.say("practice.miscount", step=tutor.narrator(name).symbols.heading(site))
            yield Counted(top=top.p, bottom=bottom.p, feedback=markup.text(feedback))


def _figures(values: list[Interval]) -> list[Figure]:
    found = (decimals(value, _DIGITS) for value in values)
    return list(dict.fromkeys(map(_figure, filter(_can_be_typed, found))))


def _can_be_typed(value: Decimals) -> bool:
    return abs(value.magnitude) < _MOST_EXPONENT


def _figure(value: Decimals) -> Figure:
    units, exponent, is_exact = value.trimmed() if value.exact else value
    return f"{units}e{exponent}" if is_exact else f"{units}e{exponent}~"
