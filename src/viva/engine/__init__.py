"""Steps, the run log, agent specs and model backends. Knows nothing of papers."""
