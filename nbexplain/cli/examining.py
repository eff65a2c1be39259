import click


@click.command()
def exam() -> None: ...
