"""The command line: arguments in, files and messages out. Commands import their work only when they run."""

import os
import sys
import warnings

import click

from nbexplain.cli import checking, examining, predicting, solving, starters
from nbexplain.cli.console import note
from nbexplain.errors import InputError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            with warnings.catch_warnings():
                warnings.showwarning = lambda message, *_, **__: note(str(message))
                return super().invoke(ctx)
        except InputError as error:
            click.echo(f"error: {error}", err=True)
            status = 2
        except MemoryError:
            click.echo("error: there is not enough memory for this input. Use fewer rows or columns.", err=True)
            status = 2
        except KeyboardInterrupt:
            status = 130
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
            status = 141
        raise SystemExit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="nbexplain")
def main() -> None:
    """Work naive Bayes problems exactly, show every step, and mark the answers.

    \b
    To start:  nbexplain example tennis > tennis.toml
               nbexplain solve tennis.toml
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # we use no linear algebra, and each thread reserves memory


for command in (
    solving.solve,
    solving.compare,
    checking.check,
    checking.grade,
    examining.exam,
    predicting.predict,
    starters.example,
    starters.templates,
):
    main.add_command(command)
