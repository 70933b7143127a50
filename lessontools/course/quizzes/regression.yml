- ask: A leaf holds the targets 2, 4 and 9. What is its impurity?
  answer: variance(2, 4, 9)
  why: The mean is ${mean(2, 4, 9)}. The squared distances from it are 9, 1 and 16, and the variance is their mean.
  hint: Average the squared distances from the leaf's mean.

- ask: A cut sends 2 rows left, with a mean of 10, and 8 rows right, with a mean of 5. What is its gain?
  answer: 2/10 * 8/10 * (10 - 5) ** 2
  why: The balance is 0.2 × 0.8, and the squared distance between the means is 25.
  hint: The shortcut needs only the children's shares and their means.
  mistakes:
    - value: 2/10 * 8/10 * (10 - 5)
      why: The distance between the means is squared.
    - value: 2 * 8 * (10 - 5) ** 2
      why: Use each child's share of the rows, not its count.
    - value: (10 - 5) ** 2
      why: An uneven split gains less. Multiply by both shares.

- ask: The target's variance is 25, and a tree's RMSE on the same rows is 3. What is its R²?
  answer: 1 - 3 ** 2 / 25
  why: The mean squared error is 9, so the tree leaves 9/25 of the variance and removes the rest.
  mistakes:
    - value: 1 - 3 / 25
      why: Variance is in squared units, so square the RMSE first.
    - value: 3 ** 2 / 25
      why: That is the share of the variance that remains.
    - value: 1 - 3 / 5
      why: R² compares squared errors, not their roots.

- ask: A cut gives two children with the same mean. One has a tiny variance and the other a huge one. What is the gain?
  options:
    - right: Zero, because neither child's prediction changes
      why: Both children predict the parent's mean, so every miss is the same as before.
    - wrong: Large, because one child is now almost pure
      why: The other child's variance has risen by just enough to cancel that.
    - wrong: Negative, because one child is worse than the parent
      why: The gain is a product of shares and a square, so it is never negative.

- ask: A tree is trained on the years 2010 to 2020, in which prices rose steadily from 100 to 200. The year is its only feature. What does it predict for 2030?
  options:
    - right: About 200, the same as for 2020
      why: Both years are past the last threshold, so they share a leaf.
    - wrong: About 300, continuing the rise
      why: A line would. A leaf holds one mean and no slope.
    - wrong: About 150, the mean of all the years
      why: The row still follows the questions down to a leaf, the one for the latest years.
    - wrong: Nothing, as no leaf covers that year
      why: The outermost regions have no far edge, so every value reaches a leaf.

- ask: One of these slips gets into the flats table. Which does more harm to a stump?
  options:
    - right: The largest flat's rent is multiplied by 100
      why: Misses in the target are squared, so that row takes over the choice of cut and its leaf's mean.
    - wrong: The largest flat's area is multiplied by 100
      why: It is still the largest flat. The order is the same, and so are all the gains.
    - wrong: Neither, because trees use only the order of values
      why: That holds for features. Targets are averaged and squared.

- ask: You switch to `criterion="absolute_error"` and grow a full tree. Why does it still predict a wild target for rows near the bad one?
  options:
    - right: The bad row gets a leaf to itself, and is that leaf's median
      why: A median resists a wild value only when other rows outnumber it. Set a minimum leaf size.
    - wrong: The criterion changes the cuts, but leaves still predict means
      why: With absolute error, a leaf predicts its median.
    - wrong: Absolute error punishes a large miss more than squared error does
      why: It is the other way round. Squaring is what makes large misses dominate.
