"""Answer checks, quizzes, exams, generated lessons and the command line."""
