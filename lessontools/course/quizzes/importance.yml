- ask: A tree on 100 rows has two questions. The root asks about A and gains 0.1. A node with 40 rows asks about B and gains 0.375. What is the impurity importance of B?
  answer: 0.4 * 0.375 / (0.1 + 0.4 * 0.375)
  hint: Weight each gain by the share of the rows that reach it, then find B's share of the total.
  why: B earns ${0.4 * 0.375} of a total of ${0.1 + 0.4 * 0.375}, so it outranks the root.
  mistakes:
    - value: 0.375 / (0.1 + 0.375)
      why: Only some of the rows reach B, so its gain counts for less.
    - value: 0.4 * 0.375
      why: That is its credit. Importances are shares of the total credit.

- ask: A model scores 0.90 on validation rows. Three shuffles of one column give 0.84, 0.80 and 0.82. What is that column's permutation importance?
  answer: 0.9 - mean(0.84, 0.8, 0.82)
  hint: Compare the mean of the shuffled scores with the intact score.
  why: It is the mean fall in the score.
  mistakes:
    - value: mean(0.84, 0.8, 0.82)
      why: That is the score that remains. Importance is what was lost.
    - value: 0.9 - 0.8
      why: Use the mean of the shuffles, not the worst.

- ask: A table has two columns, and both are unrelated to the target. Which will a full tree probably give more impurity importance?
  options:
    - right: A timestamp, to the second
      why: It offers the most candidates, so it has the most chances of a lucky cut.
    - wrong: A yes-or-no flag, split evenly
      why: It offers one candidate, and can be used only once on a path.
    - wrong: Neither, since both will get zero
      why: A full tree splits until it is pure, and the credit must add up to one.

- ask: Shuffling a column costs 0.05 on the training rows and nothing on validation rows. What does that suggest?
  options:
    - right: The model used it to memorise rows
      why: It helps only on rows that the model has seen, which is what overfitting looks like.
    - wrong: The model never asks about that column
      why: Then shuffling it could not change the training score either.
    - wrong: It is useful, as the training rows are more numerous
      why: More rows make that figure precise. They do not make it fair.

- ask: A table holds height in centimetres and height in inches. In a forest, each has a permutation importance near zero. What follows?
  options:
    - right: Little, until you shuffle them together
      why: Each can cover for the other, so height may still matter a great deal.
    - wrong: Both can be dropped without any loss
      why: Dropping one is safe. Dropping both removes the cover that made each look idle.
    - wrong: Height is unrelated to the target
      why: Importance describes a model's use of one column, with all the others left in place.

- ask: Calls to the helpline are the most important feature in a churn model, on held-out rows. Will closing the helpline reduce churn?
  options:
    - right: The importance cannot tell you
      why: It shows that calls help to predict. Unhappy customers may both call and leave.
    - wrong: Yes, since held-out rows rule out an accident
      why: They show that the pattern is real. A real pattern need not be a cause.
    - wrong: Yes, if impurity importance agrees with it
      why: Both describe the same model. Neither says what happens when you intervene.
