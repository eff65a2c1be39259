"""A document's list items gathered into lists, for the formats that nest them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from nbexplain.typeset.document import Content, Paragraph


@dataclass
class List:
    kind: ClassVar[str] = "list"
    start: int | None  # of its numbers; None for bullets
    entries: list[list[Content]] = field(default_factory=list)  # each an item, and then all that is inside it


def lists(content: Iterable[Content], depth: int = 0) -> list[Content | List]:
    """Of the items just below `depth`."""
    found: list[Content | List] = []
    for block in content:
        last = found[-1] if found else None
        if not isinstance(block, Paragraph) or block.depth <= depth:
            found.append(block)
        elif isinstance(last, List) and (block.tone != "item" or block.depth > depth + 1):
            last.entries[-1].append(block)
        elif block.tone != "item":
            found.append(block)
        else:
            number = str(block.marker).removesuffix(".")
            start = int(number) if number.isdecimal() else None
            if not isinstance(last, List) or (last.start is None) != (start is None):
                found.append(last := List(start))
            last.entries.append([block])
    return found
