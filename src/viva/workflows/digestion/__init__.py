"""The parts of the digest workflow."""
