"""Decide whether a file may be published. docs/running.md describes the rules."""
