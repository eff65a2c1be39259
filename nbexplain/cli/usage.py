"""Help, and errors in the arguments, in the reader's language. languages/CODE/commands.toml has the words."""

from collections.abc import Callable

import click
from click.exceptions import NoArgsIsHelpError

from nbexplain.base.errors import InputError, input_error, join_names, unknown_name_error
from nbexplain.cli.console import Console

_CHOICES_LISTED = 20


class TranslatedCommand(click.Command):
    """A command whose help and errors come from the language files, and not from click."""

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        phrase = ctx.find_root().obj.phrases.phrase
        formatter.write_usage(ctx.command_path, " ".join(self.collect_usage_pieces(ctx)), phrase("help.usage") + " ")
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(phrase(f"command.{self.name}"))
        options = []
        for option in self.get_params(ctx):
            if isinstance(option, click.Option) and (record := option.get_help_record(ctx)):
                options.append((record[0], phrase(f"flag.{max(option.opts, key=len).lstrip('-')}")))
        with formatter.section(phrase("help.options")):
            formatter.write_dl(options)
        if isinstance(self, click.Group):
            with formatter.section(phrase("help.commands")):
                formatter.write_dl([(name, phrase(f"command.{name}").partition("\n")[0]) for name in self.commands])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if isinstance(self, click.Group):
            if args and not args[0].startswith("-") and args[0] not in self.commands:
                raise unknown_name_error("", "command", args[0], self.commands)
            return super().parse_args(ctx, args)
        ctx.allow_extra_args = True
        if extra := super().parse_args(ctx, args):
            raise input_error(ctx.command_path, "extra_arguments", arguments=join_names(extra))
        return []


def command() -> Callable[[Callable[..., None]], click.Command]:
    return click.command(cls=TranslatedCommand)


def usage_error(error: click.UsageError, console: Console) -> int:
    """Report an error in the arguments, and return the exit status."""
    if isinstance(error, NoArgsIsHelpError):
        error.show()
        return error.exit_code
    return console.fail(_as_input_error(error), error.exit_code)


def _as_input_error(error: click.UsageError) -> InputError:
    place = error.ctx.command_path if error.ctx else ""
    if isinstance(error, click.NoSuchOption) and error.ctx:
        flags = (name for option in error.ctx.command.get_params(error.ctx) for name in option.opts if name[:2] == "--")
        return unknown_name_error(place, "flag", error.option_name, flags)
    if isinstance(error, click.BadOptionUsage):
        return input_error(place, "flag_value", flag=error.option_name)
    if not (isinstance(error, click.BadParameter) and error.param):
        return input_error(place, "usage", cause=error.format_message())
    name = max(error.param.opts, key=len) if isinstance(error.param, click.Option) else error.param.human_readable_name
    if isinstance(error, click.MissingParameter):
        return input_error(place, "missing_argument", name=name)
    if isinstance(error.param.type, click.Choice):
        return input_error((place, name), "flag_choice", choices=join_names(error.param.type.choices, _CHOICES_LISTED))
    return input_error((place, name), "flag_count" if isinstance(error.param.type, click.IntRange) else "flag_number")
