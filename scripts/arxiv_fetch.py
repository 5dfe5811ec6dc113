#!/usr/bin/env python3
"""`viva scout --json` for the clone that this script is in, under the name that Dr. Heidi's cron lines call."""

import sys

import bootstrap

if __name__ == "__main__":
    bootstrap.run("viva", ["-C", str(bootstrap.ROOT), "scout", "--json", *sys.argv[1:]])
