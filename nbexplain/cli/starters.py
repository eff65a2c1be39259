"""nbexplain example and nbexplain templates: files to start from."""

import shutil
from importlib.resources import as_file, files
from pathlib import Path

import click

from nbexplain.cli.console import deliver, note
from nbexplain.cli.flags import PATH
from nbexplain.errors import InputError, unknown
from nbexplain.files import staged
from nbexplain.formats import template_folders


@click.command()
@click.argument("name", required=False)
@click.option("-o", "--output", type=PATH, help="Write the starter to this new file.")
def example(name: str | None, output: Path | None) -> None:
    """List the starter problems, or print one."""
    found = {file.name.removesuffix(".toml"): file for file in (files("nbexplain") / "examples").iterdir()}
    starters = {key: found[key].read_text(encoding="utf-8") for key in sorted(found)}
    if name is None:
        deliver("".join(f"{key:<16}{text.splitlines()[0].lstrip('# ')}\n" for key, text in starters.items()), None)
    elif (key := name.casefold().removesuffix(".toml")) not in starters:
        raise InputError(unknown("example", name, starters))
    elif output and output.is_file():
        raise InputError(f"{output}: this file exists. Choose a new name, so that your own problem is not lost.")
    else:
        deliver(starters[key], output)


@click.command()
@click.argument("folder", type=PATH)
def templates(folder: Path) -> None:
    """Copy the built-in templates and languages into FOLDER, for --templates."""
    ours = template_folders()
    if taken := [part.name for part in ours if (folder / part.name).exists()]:
        raise InputError(
            f"{folder}: it already has {taken[0]}/. Choose a new folder, so that your changes are not lost."
        )
    with staged(folder, [part.name for part in ours]) as scratch:
        for part in ours:
            with as_file(part) as source:
                shutil.copytree(source, scratch / part.name, copy_function=shutil.copyfile)
    note(f"Keep the files that you change, delete the rest, and pass --templates {folder}")
