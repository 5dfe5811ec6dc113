"""A corrected copy of a file of references."""

from viva.evidence.references.fix.copying import write_fixed

__all__ = ["write_fixed"]
