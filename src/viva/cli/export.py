"""Writing files for other tools and people."""

import typer

app = typer.Typer()
