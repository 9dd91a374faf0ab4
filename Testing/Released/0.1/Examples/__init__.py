"""This file is not the release's. It lets mypy tell these scripts from the current examples."""

# ruff: noqa: N999
