"""The references that a file holds, as their author wrote them."""

from viva.evidence.references.written.citation import parse_citation
from viva.evidence.references.written.reading import read_references

__all__ = ["parse_citation", "read_references"]
