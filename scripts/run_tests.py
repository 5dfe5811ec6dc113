"""Sets up what the tests need, and runs them. Arguments go to pytest."""

import os
import sys

import bootstrap

if __name__ == "__main__":
    os.chdir(bootstrap.ROOT)
    bootstrap.run("pytest", ["-q", "-n", "auto", *sys.argv[1:]], extras="test")
