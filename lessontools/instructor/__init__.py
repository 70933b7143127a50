"""Applications for instructors: assignments, learning platforms and the command line."""
