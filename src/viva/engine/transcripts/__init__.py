"""Turning a Claude Code transcript into a run that plays."""
