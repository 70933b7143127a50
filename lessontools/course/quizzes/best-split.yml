- ask: A feature has the values 3, 3, 5, 8, 8, 8 and 12. How many candidate thresholds does it offer?
  answer: 4 - 1
  hint: List the different values, then count the places between neighbours.
  why: The four different values have three midpoints, 4, 6.5 and 10.
  mistakes:
    - value: 7 - 1
      why: No threshold can separate two equal values. Remove the repeats first.
    - value: 4
      why: A threshold needs a value on each side of it.
    - value: 7
      why: Thresholds go between different values, not one to each row.

- ask: What is the Gini gain of `tenure <= 7` on the churn table?
  table: churn
  answer: gain(gini, churn, "tenure <= 7")
  hint: Take the children's weighted Gini from the Gini of all 12 rows.
  why: Gini falls from ${gini(churn)} to ${weighted(gini, churn, "tenure <= 7")}.
  solution: |
    Left: 1 stays and 3 churn, so Gini is ${gini(1, 3)}.
    Right: 6 stay and 2 churn, so Gini is ${gini(6, 2)}.
    Weighted: ${weighted(gini, churn, "tenure <= 7")}.
    Gain: ${gini(churn)} − ${weighted(gini, churn, "tenure <= 7")} = ${gain(gini, churn, "tenure <= 7")}.

- ask: A node has 4 rows of each of two classes. A question leaves 3 and 1 on one side, and 1 and 3 on the other. What is its information gain, in bits?
  answer: gain(entropy, [3, 1], [1, 3])
  hint: The parent is an even mix, and both children have the same entropy.
  why: Entropy falls from 1 bit to ${entropy(3, 1)}.

- ask: No customer has a bill between 70 and 95. How do `bill <= 75` and `bill <= 82.5` compare?
  options:
    - right: They score the same, but can differ on a new customer
      why: They split the training rows alike, yet a new bill of 80 goes opposite ways.
    - wrong: The midpoint scores better, as it is further from both
      why: The score counts the classes in each child. Distance plays no part in it.
    - wrong: They score the same, and always predict the same class
      why: Try a new customer with a bill of 80.

- ask: You restate every bill in cents, multiplying it by 100. What happens to the churn stump?
  options:
    - right: Its threshold is multiplied too, and its gain is the same
      why: The order of the bills is unchanged, so the same splits are on offer.
    - wrong: Its gain grows, because the bills are now further apart
      why: Gain comes from class counts alone. The size of the values never enters it.
    - wrong: It turns to tenure, unless both features are rescaled
      why: Features compete by gain, which has nothing to do with their units.

- ask: Two people fit scikit-learn stumps to the same rows and get different features at the root. What is the likely cause?
  options:
    - right: Two questions tie, and each run met a different one first
      why: The features are visited in a shuffled order. Setting `random_state` fixes it.
    - wrong: The search tries only a random few of the thresholds
      why: By default every midpoint of every feature is scored.
    - wrong: One of the two searches got stuck in a smaller dip
      why: The search does not walk downhill. It scores every candidate and takes the best.
