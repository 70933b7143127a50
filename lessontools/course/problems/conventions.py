"""Sentences that fix a convention on which textbooks differ, for use by more than one topic."""

BASE_2 = "Logarithms are to base 2."
GINI_SCALE = "With two classes, Gini impurity is at most 0.5."
NO_SMOOTHING = "Probabilities are not smoothed."
NO_TIES = "There are no ties."
PROPORTIONS = "Give a share or a probability as a number from 0 to 1."
PRECISION = "Keep four decimals as you go, and give three in an answer that needs rounding."
