"""nbexplain example and nbexplain templates: files to start from."""

from collections.abc import Iterator
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

import click

from nbexplain.base.errors import Note, require, unknown_name
from nbexplain.base.folders import write_folder
from nbexplain.base.formats import template_folders
from nbexplain.cli import flags
from nbexplain.cli.console import Console, deliver
from nbexplain.cli.flags import PATH, with_flags
from nbexplain.cli.usage import command


@with_flags(flags.language)
@command()
@click.argument("name", required=False)
@click.option("-o", "--output", type=PATH)
def example(name: str | None, output: Path | None, **_: object) -> None:
    found = {file.name.removesuffix(".toml"): file for file in (files("nbexplain") / "examples").iterdir()}
    starters = {key: found[key].read_text(encoding="utf-8") for key in sorted(found)}
    if name is None:
        deliver("".join(f"{key:<16}{text.splitlines()[0].lstrip('# ')}\n" for key, text in starters.items()))
        return
    if (key := name.casefold().removesuffix(".toml")) not in starters:
        raise unknown_name("", "example", name, starters)
    require(not (output and output.is_file()), str(output), "example_exists")
    deliver(starters[key], output)


@with_flags(flags.language)
@command()
@click.argument("folder", type=PATH)
@click.pass_obj
def templates(console: Console, /, folder: Path, **_: object) -> None:
    ours = template_folders()
    for part in ours:
        require(not (folder / part.name).exists(), str(folder), "templates_exist", name=part.name)
    write_folder(folder, (file for part in ours for file in _files(part, part.name)), [part.name for part in ours])
    console.note(Note("templates_copied", folder=str(folder)))


def _files(entry: Traversable, name: str) -> Iterator[tuple[str, bytes]]:
    if entry.is_file():
        yield name, entry.read_bytes()
    else:
        for inner in entry.iterdir():
            yield from _files(inner, f"{name}/{inner.name}")
