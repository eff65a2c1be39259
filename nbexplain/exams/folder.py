"""Where an exam folder keeps its variants."""

from pathlib import Path

from nbexplain.errors import InputError

VARIANTS = "variants"


def variant_files(folder: Path) -> dict[str, Path]:
    found = {path.stem: path for path in sorted((folder / VARIANTS).glob("[!.]*.toml"))}
    if not found:
        raise InputError(f"{folder}: there is no {VARIANTS}/*.toml here. Give a problem file, or a folder from `exam`.")
    return found
