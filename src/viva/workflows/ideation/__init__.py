"""The parts of the ideate workflow."""
