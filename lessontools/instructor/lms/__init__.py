"""Rosters, submission downloads and gradebook files of learning management systems."""
