"""Arithmetic, rules, layouts and plots, in one style."""
