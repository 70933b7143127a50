"""Interactives. Python computes every state; the scripts only show it."""
