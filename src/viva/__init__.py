"""Viva: a research workspace of plain files, where models propose and code decides."""
