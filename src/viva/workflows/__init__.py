"""The workflows: plain functions that read like their flowchart, each with its parts in a package beside it."""
