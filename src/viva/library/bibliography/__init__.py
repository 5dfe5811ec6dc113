"""Reading BibTeX, BibLaTeX, RIS and CSL-JSON, and writing BibTeX."""
