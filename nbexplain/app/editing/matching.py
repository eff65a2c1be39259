"""Works out which entries of a changed list are the entries that it had before."""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

_MOST_COMPARISONS = 250_000  # past this, equal entries are paired in their order, with no regard to their neighbours


class Likeness(NamedTuple):
    """What an entry is recognised by."""

    key: Hashable  # entries with equal keys are the same
    traits: Sequence[Hashable]  # an entry that took another's place is that one, if nearly all of these are equal


def earlier_positions(old: list[Likeness], new: list[Likeness]) -> dict[int, int]:
    """For each position of `new` whose entry is also in `old`, its position there. One in doubt is left out."""
    positions: dict[int, int] = {}
    changed = []
    for is_equal, old_run, new_run in _runs([entry.key for entry in old], [entry.key for entry in new]):
        if is_equal:
            positions.update(zip(new_run, old_run, strict=True))
        else:
            changed.append((old_run, new_run))

    moved: dict[Hashable, deque[int]] = defaultdict(deque)
    for position in (position for old_run, _ in changed for position in old_run):
        moved[old[position].key].append(position)
    for position in (position for _, new_run in changed for position in new_run):
        if candidates := moved[new[position].key]:
            positions[position] = candidates.popleft()

    taken = set(positions.values())
    for old_run, new_run in changed:
        gone = [position for position in old_run if position not in taken]
        come = [position for position in new_run if position not in positions]
        if len(gone) == len(come):
            pairs = zip(come, gone, strict=True)
            positions.update((now, before) for now, before in pairs if _are_alike(old[before], new[now]))
    return positions


def _runs(old: list[Hashable], new: list[Hashable]) -> Iterator[tuple[bool, range, range]]:
    """The two lists cut into pairs of runs, each with whether its two runs are equal."""
    start, old_end, new_end = 0, len(old), len(new)
    while start < min(old_end, new_end) and old[start] == new[start]:
        start += 1
    while start < min(old_end, new_end) and old[old_end - 1] == new[new_end - 1]:
        old_end, new_end = old_end - 1, new_end - 1
    yield True, range(start), range(start)
    yield True, range(old_end, len(old)), range(new_end, len(new))
    old_middle, new_middle = range(start, old_end), range(start, new_end)
    if len(old_middle) * len(new_middle) > _MOST_COMPARISONS:
        yield False, old_middle, new_middle
        return
    matcher = SequenceMatcher(None, old[start:old_end], new[start:new_end], autojunk=False)
    for change, old_from, old_to, new_from, new_to in matcher.get_opcodes():
        yield change == "equal", old_middle[old_from:old_to], new_middle[new_from:new_to]


def _are_alike(old: Likeness, new: Likeness) -> bool:
    """Whether they share a trait, and differ in just one or in a third at most."""
    shared, total = len(set(old.traits) & set(new.traits)), max(len(old.traits), len(new.traits))
    return shared > 0 and total - shared <= max(1, total // 3)
