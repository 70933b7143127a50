"""Assignments: hand out one notebook, and mark what comes back without running it."""
