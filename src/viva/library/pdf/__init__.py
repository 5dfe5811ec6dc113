"""Reading PDFs: clean text with pages and sections, and what the first page says about the paper."""
