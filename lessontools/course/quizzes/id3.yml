- ask: A feature splits 12 rows three ways, with class counts (4, 0), (1, 1) and (1, 5). What is its information gain, in bits?
  answer: gain(entropy, [4, 0], [1, 1], [1, 5])
  hint: Add up the counts to get the parent. From its entropy, take the branches' weighted entropy.
  why: Entropy falls from 1 bit to ${weighted(entropy, [4, 0], [1, 1], [1, 5])}.
  solution: |
    The parent is (6, 6), with an entropy of 1.
    The branches have entropies 0, 1 and ${entropy(1, 5)}, and weights 4/12, 2/12 and 6/12.
    Gain: 1 − ${weighted(entropy, [4, 0], [1, 1], [1, 5])} = ${gain(entropy, [4, 0], [1, 1], [1, 5])}.

- ask: A table has 30 rows of one class and 10 of the other. What is the information gain of a column that numbers the rows?
  conventions: Give it in bits.
  answer: entropy(30, 10) - 0
  hint: Each branch holds one row. How much of the parent's entropy does that remove?
  why: Every branch is pure, so the gain is all of the parent's entropy.
  mistakes:
    - value: 1
      why: A gain cannot exceed the parent's entropy, and this parent is not an even mix.
    - value: log2(40)
      why: That is the entropy of the row numbers. Gain is about the entropy of the class.
    - value: 0
      why: The column is useless on new rows, but gain is measured on the training rows.

- ask: Why does ID3 never ask about the same feature twice on one path?
  options:
    - right: Below the first question, all the rows share one value of it
      why: A multiway split uses the feature up. A second question would have one branch.
    - wrong: It is a stopping rule, added to keep the tree from overfitting
      why: No rule is needed. Think about which values are left inside one branch.
    - wrong: Each feature may appear only once in the whole tree
      why: Different paths can each ask about the same feature.

- ask: A new row reaches a branch that no training row took. What does ID3 predict?
  options:
    - right: The majority class of the node that asked the question
      why: Those rows are the nearest evidence. They match the new row on every earlier answer.
    - wrong: The majority class of the whole training table
      why: That would throw away the answers that the row has already given.
    - wrong: The class of the branch with the most similar value
      why: Categories have no distance between them. ID3 knows only equal and unequal.

- ask: A noise column gains about 0.01 bits at a root of 800 rows. About what will it gain at a node of 100 rows, with the same values and classes?
  answer: 0.01 * 800 / 100
  tolerance: 0.005
  hint: Find the number of rows in the formula for the gain of noise.
  why: The expected gain is proportional to 1/n, so noise gets stronger further down.
  mistakes:
    - value: 0.01
      why: Chance moves the class shares further when there are fewer rows.
    - value: 0.01 * sqrt(8)
      why: The wobble in a share grows with the square root, but gain goes with its square.

- ask: Your pencil gives an information gain of −0.006. What does that mean?
  options:
    - right: There is a rounding error or a slip in the working
      why: Entropy is concave, so a true gain is never below zero.
    - wrong: The feature is slightly worse than asking nothing
      why: On the training rows no split is worse than none. At worst the shares stay the same.
    - wrong: The feature predicts the class, but the other way round
      why: Gain has no direction. Swapping the classes leaves it unchanged.
