"""Where an exam's folder keeps its variants, and the fingerprint by which they name their exam."""

from collections.abc import Mapping
from pathlib import Path

from nbexplain.base.errors import require
from nbexplain.problem.assignment import AssignmentDraft

VARIANTS_FOLDER = "variants"


def variant_files(folder: Path) -> dict[str, Path]:
    """The file of each variant, by its id."""
    files = {path.stem: path for path in sorted((folder / VARIANTS_FOLDER).glob("[!.]*.toml"))}
    require(files, str(folder), "no_variants")
    return files


def fingerprint_of(variants: list[AssignmentDraft]) -> str | None:
    """The fingerprint that the variants share. None for an exam of format 1, which has none."""
    drafts = [variant.top or variant.problems[0] for variant in variants]
    tables = [draft.stated("exam") for draft in drafts]
    fingerprints = [table.get("fingerprint") if isinstance(table, Mapping) else None for table in tables]
    for draft, fingerprint in zip(drafts, fingerprints, strict=True):
        require(fingerprint == fingerprints[0], draft.source, "mixed_variants", first=drafts[0].source)
    return fingerprints[0] and str(fingerprints[0]).upper()
