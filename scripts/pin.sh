#!/usr/bin/env bash
# Rewrites constraints.txt from the versions installed in .venv.
cd "$(dirname "$0")/.."
{
  echo "# The tested versions. scripts/pin.sh writes this file."
  .venv/bin/python -m pip list --format=freeze --exclude viva-research --exclude pip --exclude setuptools
} >constraints.txt
