"""One module a scholarly service, over one polite HTTP client."""
