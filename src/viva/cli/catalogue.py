"""The catalogue of bulk metadata."""

import typer

app = typer.Typer()
