- ask: A boosted model starts from a mean of 20, with a learning rate of 0.1. For one row its three trees predict 10, 8 and −4. What does the model predict?
  answer: 20 + 0.1 * (10 + 8 - 4)
  tolerance: 0.01
  hint: Each tree is a correction to what came before.
  why: The corrections add up to 14, and a tenth of that is added to the mean.
  mistakes:
    - value: 20 + 10 + 8 - 4
      why: Each correction is first multiplied by the learning rate.
    - value: 20 + 0.1 * mean(10, 8, -4)
      why: A forest averages its trees. Boosting adds them.
    - value: 0.1 * (10 + 8 - 4)
      why: That is the total correction. It needs something to correct.

- ask: What is the target of the fifth tree, when boosting for squared error?
  options:
    - right: What the model so far still gets wrong
      why: It is the true target minus the mean and all four scaled corrections.
    - wrong: The true target, on a fresh bootstrap sample
      why: That is bagging, in which no tree knows about the others.
    - wrong: The true target minus the fourth tree's prediction
      why: The fourth tree is only one correction. All the earlier ones count too.

- ask: A row has a residual of 8, and every tree gives it a leaf to itself. With a learning rate of 0.25, what is its residual after two rounds?
  answer: 8 * (1 - 0.25) ** 2
  hint: The second tree sees what the first one left.
  why: Each round removes a quarter of what remains, so even a wild target is learnt in the end.
  mistakes:
    - value: 8 - 2 * 0.25 * 8
      why: The second tree is fitted to the new, smaller residual.
    - value: 8 * 0.25 ** 2
      why: The learning rate is the share removed, not the share kept.
    - value: 8 * (1 - 0.25)
      why: That is the residual after one round.

- ask: At a learning rate of 0.2, the validation error is lowest after 100 rounds. You change the rate to 0.02. Roughly where should you expect the lowest point?
  options:
    - right: Near 1,000 rounds
      why: Steps a tenth as long need about ten times as many rounds to go as far.
    - wrong: Near 100 rounds still
      why: After 100 such small steps the model would still be underfitting.
    - wrong: Near 10 rounds
      why: A smaller rate learns more slowly, so the best round comes later.

- ask: The training error of a boosted model is still falling at round 2,000. What does that tell you about adding more rounds?
  options:
    - right: Nothing, since it never rises
      why: It falls whether the trees are learning the pattern or the noise. Watch validation rows.
    - wrong: They will help, as there is more to learn
      why: What is left to learn may be only the noise in the training rows.
    - wrong: They are harmless, as they are in a forest
      why: A forest's extra trees steady an average. Boosting's extra trees chase the residuals.

- ask: Why do forests use deep trees, while boosting uses small ones?
  options:
    - right: Averaging cancels luck, whereas adding builds up detail
      why: A forest needs trees that are right on average. Boosting can mend a simple tree's faults later.
    - wrong: Only to save time, since deep trees would always boost better
      why: One full tree can fit every training residual, noise included, leaving nothing to correct.
    - wrong: Residuals are small numbers, which need fewer questions
      why: The scale of a target has no effect on the shape of its tree.

- ask: A boosted model was trained on flats of up to 110 square metres. How do its quotes for flats of 200 and 400 square metres compare, if area is the only feature?
  options:
    - right: They are the same
      why: Both flats fall in the last leaf of every tree, so they get the same corrections.
    - wrong: The larger is quoted about double
      why: A sum of staircases is still a staircase, and is level beyond its last step.
    - wrong: The larger is quoted a little more
      why: No tree has a threshold beyond the training rows, so none can tell the two apart.
