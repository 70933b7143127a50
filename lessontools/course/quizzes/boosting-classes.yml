- ask: In AdaBoost, a stump gets a weight of 15 right and a weight of 5 wrong. One of its wrong rows weighs 2. What will that row weigh in the next round?
  conventions: The stump counts for ln((1 − ε)/ε), with no factor of a half. Only the wrong rows are reweighted, and the weights are not rescaled.
  answer: 2 * 15 / 5
  hint: Work out the stump's odds of being right.
  why: The odds are 3. Multiplying by them makes the wrong rows weigh as much as the right ones.
  mistakes:
    - value: 2 * ln(15 / 5)
      why: The logarithm gives the stump's say. The weights use the odds themselves.
    - value: 2 * 20 / 5
      why: Odds compare the right weight with the wrong weight, not the total with it.
    - value: 2 + 15 / 5
      why: The weight is multiplied, not added to.
    - value: 15 / 5
      why: Those are the odds. This row did not start at a weight of one.

- ask: Three stumps have says of 2.0, 0.8 and 0.7. For one row, the first answers no and the other two answer yes. What does AdaBoost predict?
  options:
    - right: No, as the first outweighs the other two
      why: The total is 0.8 + 0.7 − 2.0, which is below zero.
    - wrong: Yes, as two of the three stumps say so
      why: That is how a forest votes. Here each stump counts by its say.
    - wrong: Yes, as the last stump corrects the others
      why: A later stump has no special standing. Only its say counts.

- ask: Straight after AdaBoost has changed the weights, what share of the weight does the stump that it has just fitted get wrong?
  options:
    - right: Exactly half
      why: That is what multiplying by the odds does, and why the next stump must differ.
    - wrong: The same share as before
      why: It gets the same rows wrong, but they are heavier now.
    - wrong: Less than it did before
      why: The wrong rows gain weight. The stump is not mended, but joined by another.

- ask: A gradient boosted classifier starts at a score of −1, with a learning rate of 0.5. A row lands in two leaves, whose values are 3 and 2. What probability of yes does it get?
  answer: 1 / (1 + exp(-(-1 + 0.5 * (3 + 2))))
  hint: Add up the score first, and turn it into a probability last.
  why: The score is −1 + 0.5 × 5 = 1.5, and p = 1 / (1 + exp(−1.5)).
  mistakes:
    - value: -1 + 0.5 * (3 + 2)
      why: That is the score, in log-odds. A probability cannot pass one.
    - value: 1 / (1 + exp(-(-1 + 3 + 2)))
      why: Each leaf's value is first multiplied by the learning rate.
    - value: 1 / (1 + exp(-0.5 * (3 + 2)))
      why: The starting score counts too.
    - value: 1 / (1 + exp(-1 + 0.5 * (3 + 2)))
      why: That is the probability of no. The power of e is minus the score.

- ask: A leaf holds four rows, each at p = 0.2. Three are no and one is yes. What is its value, by a Newton step?
  answer: -(4 * 0.2 - 1) / (4 * 0.2 * 0.8)
  hint: Each row has g = p − y and h = p(1 − p).
  why: Σg is −0.2 and Σh is 0.64. A quarter of the rows are yes, which is more than p, so the score rises.
  mistakes:
    - value: (4 * 0.2 - 1) / (4 * 0.2 * 0.8)
      why: The step goes against the gradient, so there is a minus sign.
    - value: -(4 * 0.2 - 1) / 4
      why: That is the mean residual. Divide by Σh to get log-odds.
    - value: -(4 * 0.2 - 1) / (0.2 * 0.8)
      why: Add up the Hessians of all four rows.

- ask: A model gives an email a probability of 0.9 of being spam, and it is not spam. What is its log loss on that email?
  conventions: Use natural logarithms.
  answer: -ln(1 - 0.9)
  hint: Use the probability that was given to the true class.
  why: The true class was given 0.1. Had the model been right, the loss would have been only ${-ln(0.9)}.
  mistakes:
    - value: -ln(0.9)
      why: That would be the loss if the email were spam.
    - value: -log2(1 - 0.9)
      why: Log loss uses the natural logarithm.
    - value: ln(1 - 0.9)
      why: A loss is never negative. Take minus the logarithm.

- ask: After many rounds of AdaBoost, a few rows are far heavier than all the rest. What is the best next step?
  options:
    - right: Look at them, since their labels may be wrong
      why: The heaviest rows are those that the stumps keep missing. Some are hard, and some are mistakes.
    - wrong: Add rounds, since the vote may yet get them right
      why: If their labels are wrong, learning them makes the model worse on new rows.
    - wrong: Delete them, since they may mislead the next stumps
      why: A rare but honest row grows heavy too, and may be just what the model needs.
