"""Checks of quotes and numbers against their source. No model takes part."""
