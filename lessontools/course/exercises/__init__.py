"""A module for each chapter or lab. `best_split.check_1` declares the check "best-split-1"."""
