- ask: A feature splits 8 rows three ways, with class counts (4, 0), (0, 2) and (0, 2). What is its gain ratio?
  answer: gain_ratio(entropy, [4, 0], [0, 2], [0, 2])
  hint: Divide the information gain by the entropy of the branch sizes.
  why: The gain is 1 bit, and branches of 4, 2 and 2 rows have a split information of 1.5 bits.

- ask: A text column has 10 values and the target has two classes. With the ordering shortcut, how many subset questions must CART score?
  answer: 10 - 1
  hint: Sort the values by their share of one class, and treat them as numbers.
  why: There is one cut between each pair of neighbours in the sorted order.
  mistakes:
    - value: 2 ** 9 - 1
      why: That is every way of dividing them in two. The shortcut needs far fewer.
    - value: 10
      why: That counts each value against the rest. The shortcut cuts a sorted list.
    - value: comb(10, 2)
      why: The shortcut does not compare pairs. It cuts a sorted list.

- ask: Why does C4.5 consider only the questions with at least average gain?
  options:
    - right: A lopsided split can have a high ratio with little gain
      why: Its split information is tiny, and dividing by it inflates the score.
    - wrong: An identifier would otherwise have the highest ratio
      why: An identifier has the highest gain of all, so it always passes this guard.
    - wrong: A question below the average can have a negative gain
      why: Information gain is never negative, wherever the average lies.

- ask: Sorted by x, with no equal values, the classes run A A A B B A. With no minimum leaf size, how many cuts need scoring?
  answer: 1 + 1
  hint: Look for the places where the class changes.
  why: Only the two boundary points can be best, after the third row and after the fifth.
  mistakes:
    - value: 6 - 1
      why: That is every midpoint. A cut inside a run of one class cannot be the best.
    - value: 3
      why: That counts the runs. The cuts lie between them.

- ask: CART asks only yes-or-no questions. Does that make it safe from a noise column with hundreds of values?
  options:
    - right: No, it can gather the lucky values into one subset
      why: Sorting the values by their class share uses the training labels, luck and all.
    - wrong: Yes, since two branches can gain very little by chance
      why: That is true of one fixed question. CART takes the best of a vast number.
    - wrong: Yes, since it divides the gain by the split information
      why: That is C4.5's remedy. CART uses the plain gain.

- ask: Two CART programs ask different questions at a node with the same rows. Which finding points to a bug?
  options:
    - right: With the same settings, one question has a lower gain
      why: Both claim to find the best question, so their gains must be equal.
    - wrong: The questions use different features, with equal gains
      why: That is a tie, and programs are free to break ties differently.
    - wrong: After a tie, everything further down differs as well
      why: Tied questions can send different rows to the children, which changes all that follows.
