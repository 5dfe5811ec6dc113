"""The parts of the revise workflow."""
