"""The viewer: a small local server for the pages in `webui/`."""
