import click


@click.command()
def check() -> None: ...
@click.command()
def grade() -> None: ...
