"""A document's list items gathered into lists, for the formats that nest them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import ClassVar

from nbexplain.typeset.document import Content, Paragraph


@dataclass
class NestedList:
    """A bulleted or numbered list."""

    kind: ClassVar[str] = "list"
    start: int | None  # the first number; None for bullets
    entries: list[list[Content]] = field(default_factory=list)  # each an item, and then all that is inside it


def nest_lists(content: Iterable[Content], depth: int = 0) -> list[Content | NestedList]:
    """The content, with each run of items at `depth` + 1 gathered into a list. Deeper items stay inside theirs."""
    result: list[Content | NestedList] = []
    for block in content:
        last = result[-1] if result else None
        if not isinstance(block, Paragraph) or block.depth <= depth:
            result.append(block)
        elif isinstance(last, NestedList) and (block.tone != "item" or block.depth > depth + 1):
            last.entries[-1].append(block)
        elif block.tone != "item":
            result.append(block)
        else:
            number = str(block.marker).removesuffix(".")
            start = int(number) if number.isdecimal() else None
            if not isinstance(last, NestedList) or (last.start is None) != (start is None):
                last = NestedList(start)
                result.append(last)
            last.entries.append([block])
    return result
