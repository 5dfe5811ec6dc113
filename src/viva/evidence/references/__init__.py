"""References checked against the records of the works that they cite."""
