"""What is new."""

import typer

app = typer.Typer()
