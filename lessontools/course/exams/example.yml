# A paper with each kind of question, to copy from.
title: Midterm on decision trees
instructions: You have 60 minutes. A calculator is allowed, but no notes.

questions:
  # Computed, with other numbers for each student. The marks are shared between its parts.
  - topic: impurity
    marks: 6

  # From the book's quizzes, whose keys are public: one by its number, and two at random.
  - quiz: best-split
    question: 3
    marks: 2
  - quiz: overfitting
    pick: 2

  # Your own, written as in a quiz file.
  - ask: Which of these are 0 in a pure node?
    choose: all
    marks: 2
    options:
      - right: \(1 - \sum_k p_k^2\)
      - right: \(-\sum_k p_k \log_2 p_k\)
      - wrong: \(\max_k p_k\)
      - wrong: \(\frac{1}{K} \sum_k p_k\)

  - topic: following
    marks: [1, 2, 1]

  # Marked by hand.
  - ask: >-
      A full tree scores 1.00 on its training rows and 0.71 on new rows.
      Explain why, and say how you would choose a better tree.
    lines: 8
    rubric:
      - for: It has fitted noise, in leaves that hold very few rows.
        marks: 2
      - for: Limit its size, or prune it.
      - for: Choose the size on validation rows, and not on the test rows.
