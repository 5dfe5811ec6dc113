"""The parts of the research workflow."""
