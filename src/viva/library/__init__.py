"""Adding papers, reading PDFs, following arXiv and searching."""
