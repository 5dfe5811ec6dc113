"""Checking a whole workspace again, with no model: hand edits and other tools' files included."""
