"""Looking for the paper that has already done an idea. Ideation, `novelty` and `revise` share this."""
