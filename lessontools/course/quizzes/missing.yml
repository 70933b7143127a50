- ask: At a C4.5 node, 30 known rows go left and 10 go right. The two leaves have yes shares of 0.2 and 0.8. What yes share does a row with a gap get?
  answer: 30 / 40 * 0.2 + 10 / 40 * 0.8
  hint: The row is shared between the branches as the known rows were.
  why: Three quarters of the row go left, and one quarter goes right.
  mistakes:
    - value: (0.2 + 0.8) / 2
      why: The pieces are equal only if the branches are.
    - value: 0.2
      why: That sends the whole row down the larger branch. C4.5 sends it down both.
    - value: 10 / 40 * 0.2 + 30 / 40 * 0.8
      why: The larger branch gets the larger piece.

- ask: A feature is missing in 12 of 20 rows. It splits the other 8 perfectly, into (4, 0) and (0, 4). What information gain does C4.5 credit it with, in bits?
  answer: 8 / 20 * gain(entropy, [4, 0], [0, 4])
  hint: Score the rows that can answer, and then allow for those that cannot.
  why: The known rows gain 1 bit, and they are 8 of the 20.
  mistakes:
    - value: gain(entropy, [4, 0], [0, 4])
      why: That is the gain on the known rows. The others learn nothing from the question.
    - value: 12 / 20
      why: Scale by the share of the rows that can answer.

- ask: What makes a question a good surrogate?
  options:
    - right: It sends most rows the same way as the real question
      why: Its job is to reproduce the branch, so that the subtrees below still apply.
    - wrong: It has the second highest gain at that node
      why: The runner-up may be good in a quite different way, and send other rows left.
    - wrong: It predicts which rows will have a gap
      why: We can see which rows have a gap. What we lack is their answer.

- ask: A scikit-learn tree was trained on a table with no gaps. What happens to a new row with a gap in the root's feature?
  options:
    - right: It goes down the branch that had more training rows
      why: With no side learnt, that is the fallback, and no warning is given.
    - wrong: It is routed by the most similar other feature
      why: That is a surrogate, and scikit-learn has none.
    - wrong: The gap is filled with the column's training median
      why: Only if you put an imputer in front of the tree.

- ask: People with large debts tend to leave the debt line of a form blank. Which method can use that to predict who will default?
  options:
    - right: The learned side
      why: It sends the gaps wherever their classes fit best, and can ask whether the value is missing.
    - wrong: Fractional rows
      why: They share a gap out like the known rows, as though the blank meant nothing.
    - wrong: Dropping the incomplete rows
      why: That removes the very people who carry the clue, and biases what is left.

- ask: Blanking some values of a column makes your cross-validated score go up. What is the likely reason?
  options:
    - right: Which rows are blank depends on the class
      why: The gaps are a new feature. Check that they will mean the same when the model is in use.
    - wrong: The tree has recovered the lost values exactly
      why: At best that would bring the score back to where it was.
    - wrong: Rows with gaps are left out of the validation score
      why: Every validation row is predicted and counted, with or without gaps.
