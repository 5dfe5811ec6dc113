"""The catalogue: bulk metadata of papers that are searched and checked against, but not followed."""
