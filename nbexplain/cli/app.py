"""nbexplain app."""

import threading
from pathlib import Path

import click

from nbexplain.base.errors import Note, Phrase, translate
from nbexplain.cli import flags
from nbexplain.cli.console import Console
from nbexplain.cli.flags import PATH, with_flags
from nbexplain.cli.usage import command


@with_flags(flags.language)
@command()
@click.argument("problem", type=PATH, required=False)
@click.option("--port", type=int, metavar="N")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS")
@click.option("--no-browser", is_flag=True)
@click.option("--folder", type=PATH, metavar="DIR")
@click.pass_obj
def app(
    console: Console,
    /,
    problem: Path | None,
    port: int | None,
    host: str,
    no_browser: bool,
    folder: Path | None,
    language: str | None,
) -> None:
    import webbrowser

    from nbexplain.app.server import Server

    with Server(folder, host=host, port=port, problem=problem, language=language) as server:
        click.echo(server.address)
        click.echo(translate(Phrase("console.serving", folder=str(server.folder)), console.phrases), err=True)
        if server.is_shared:
            console.note(Note("app_shared"))
        if not no_browser:  # in a thread, since some browsers return only when they are closed
            threading.Thread(target=webbrowser.open, args=[server.owner_address], daemon=True).start()
        server.run()
