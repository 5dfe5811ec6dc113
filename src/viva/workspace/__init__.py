"""Settings, paths, atomic writes, and the records with their file formats."""
