"""Where an exam folder keeps its variants, and how they say which exam they are of."""

from collections.abc import Mapping
from pathlib import Path

from nbexplain.base.errors import require
from nbexplain.problem.assignment import AssignmentDraft

VARIANTS = "variants"


def variant_files(folder: Path) -> dict[str, Path]:
    found = {path.stem: path for path in sorted((folder / VARIANTS).glob("[!.]*.toml"))}
    require(found, str(folder), "no_variants")
    return found


def fingerprint_of(variants: list[AssignmentDraft]) -> str | None:
    """None for an exam of format 1, which has none."""
    drafts = [variant.top or variant.problems[0] for variant in variants]
    tables = [draft.stated("exam") for draft in drafts]
    found = [table.get("fingerprint") if isinstance(table, Mapping) else None for table in tables]
    for draft, fingerprint in zip(drafts, found, strict=True):
        require(fingerprint == found[0], draft.source, "mixed_variants", first=drafts[0].source)
    return found[0] and str(found[0]).upper()
