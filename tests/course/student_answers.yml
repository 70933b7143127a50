# Model-written input for every answer box in the book and labs, separated by " | ".
#   correct    must be accepted
#   undecided  is correct but ambiguous or free-form: it must never be called wrong
#   rejected   is wrong, hedged or incomplete: it must never be accepted
correct:
  questions-1: >-
    8/12 | 2/3 | 0.667 | 66.7% | 8 of 12 | 8 out of 12 | 8/12 = 0.667 | accuracy = 0.67 | 67 %
  questions-2: >-
    5 | five | depth 5 | 5 levels | depth = 5 | 5. | a depth of 5 | at least 5 |
    ceil(log2(26)) = 5 | 5 questions
  questions-3: >-
    0.773 | 77.3% | 116/150 | 0.7733333333333333 | np.float64(0.7733333333333333) | about 0.77
  impurity-1: >-
    0.62 | .62 | 0,62 | 31/50 | 1 - 0.38 | Gini = 0.62 | 1 - (0.5^2 + 0.3^2 + 0.2^2) |
    1 - 0.38 = 0.62
  impurity-2: >-
    1.75 | 1 3/4 | 7/4 | 1.75 bits | 1¾ | H = 1.75 bits | 1,75 | 0.5 + 0.5 + 0.375 + 0.375
  impurity-3: >-
    0.370 | 0.37 | 10/27 | 9/12 * 40/81 | weighted Gini 0.37 | ≈ 0.370 | 9/12 × 0.494
  impurity-4: >-
    1.324, no | 1.324 no | 1.324, no it is worse | 1.32; No | (1.324, "no") | 1.324 bits, no |
    no, 1.324 | 1.324 and no | 1.324. No. | 1.324, False | 1.324 - no | 1.324, worse |
    1.324, no, the petal question is better | 1.324 no because 1.324 > 0.667 | No. 1.324 |
    no it's not, 1.324 | 1.324, it is not better | weighted entropy = 1.324, better = no |
    1.324, not a better question | 1,324, no | 1,324 no | 1.324,no | 1.324 (no) |
    1.324, no, petals give 0.667 | 1.324 / no | 1.324, nope | 1.324, No it isn't |
    entropy: 1.324; answer: no | 1.324 so no | 1.324, no it isn't better
  best-split-1: >-
    0.0278 | 1/36 | 0.028 | gain = 0.0278 | 0.5 - 0.4722 | 2.78e-2
  best-split-2: >-
    x <= 4 | sun <= 4 | 4 | sun<=4.0 | sun ≤ 4 | threshold 4 | t = 4 | <= 4 | sun < 4 | 4 hours |
    sun <= 4? | the best threshold is 4 | split at 4 | X<=4 | 4.0 | sun = 4 | sun 4 | (sun, 4) |
    (3+5)/2 | sun <= 4 hours
  best-split-3: >-
    sepal length 5.45 | sepal length (cm) <= 5.45 | ("sepal length (cm)", 5.45) |
    sepal length <= 5.45 | sepal length, 5.45 | Sepal Length ≤ 5.45 cm | sepal_length <= 5.45 |
    sepal length (cm) 5.45 | sepal length at 5.45 | is sepal length at most 5.45? |
    feature = sepal length, threshold = 5.45 | sepal length (cm), 5.45 |
    'sepal length (cm)' <= 5.45 | sepal length<5.45 | (sepal length, 5.45) | sepal length: 5.45 |
    sepal length = 5.45 | sepallength <= 5.45 | sepal-length <= 5.45
  growing-1: >-
    2.5, 5.5 | [2.5, 5.5] | 2.5 5.5 | 2.5 and 5.5 | 2.5 then 5.5 | x <= 2.5, x <= 5.5 | 2.5,5.5 |
    2,5; 5,5 | 2.5, then 5.5 | 5/2, 11/2 | root 2.5, then 5.5 | root: 2.5, child: 5.5 |
    x<=2.5 x<=5.5 | 2.5 -> 5.5 | [2.5,5.5] | 2.5 (root), 5.5 | 2.5, 5.5.
  growing-2: >-
    5/7 | 0.714 | 71.4% | 5 of 7 | 0.71 | 5 in 7 | 71.4 percent
  growing-3: >-
    8 | 8 leaves | eight | leaves = 8 | it has 8 leaves
  baselines-1: >-
    0.583 | 7/12 | 58.3% | (0.25 + 0.75 + 0.75)/3 | mean 0.583 | 0.58
  baselines-2: >-
    0.437 | 0.4370 | 0.44 | weighted gini = 0.437 | 1/3*0.58181 + 2/3*0.36455
  baselines-3: >-
    0.939 | 93.9% | 0.939 ± 0.010 | 0.94 | 0.939 +/- 0.01
  overfitting-1: >-
    0.0158 | 0.016 | 0.0183 | 0.018 | 0.01826 | SE = 0.0158 | 0.0316/2 | sqrt(0.001)/2 | ±0.0158 |
    1.58%
  overfitting-2: >-
    16 | 16 leaves | sixteen | the tree with 16 leaves
  overfitting-3: >-
    0.98 | 0.980 | 98% | 0.980 ± 0.024
  reading-1: >-
    1/2, 2/3 | support = 1/2 confidence = 2/3 | 0.5, 0.667 | [0.5, 0.67] | 50%, 66.7% | 6/12 4/6 |
    support 0.5, confidence 0.667 | 6 of 12, 4 of 6 | 50% and 67% | support:0.5; confidence:0.667 |
    confidence = 2/3, support = 1/2 | 50% support, 66.7% confidence | support 50% confidence 67% |
    Support is 1/2 and confidence is 2/3 | s=0.5, c=0.67 |
    a support of 0.5 and a confidence of 0.67 | 0.5 (support), 0.67 (confidence) | 1/2,2/3 |
    0.5,0.67 | 1/2 = 0.5, 2/3 = 0.667 | support 0,5 confidence 0,67
  reading-2: >-
    4 | rule 4 | Rule 4. | #4 | 4th | the fourth | number 4 | four
  reading-3: >-
    char_freq_! | "char_freq_!" | `char_freq_!` | char freq ! | CHAR_FREQ_! |
    char_freq_! <= 0.0775 | 'char_freq_!'
  concavity-1: >-
    1/6 | 0.167 | 0.1667 | 0.17 | gain 1/6 | 2*0.75*0.25*(2/3)^2
  concavity-2: >-
    -0.0161 | −0.0161 | -0.016 | -.016 | 0.1024 - 0.1185 | - 0.0161 | minus 0.016 | –0.0161
  concavity-3: >-
    0.49 | 0.490 | gain = 0.49 | ~0.49
  id3-1: >-
    0.918 | 0.9183 bits | 0.92 | IG = 0.918 | 0.918 bit | log2(3) - 2/3
  id3-2: >-
    0.096 | 0.0962 | 8/(120 ln 2) | 8/(120*ln(2)) | 0.096 bits | 4*2/(2*60*0.693)
  id3-3: >-
    persons, buying | ["persons", "buying"] | persons buying | persons then buying |
    Persons and Buying | persons -> buying | persons; buying | persons, then buying |
    first persons, then buying
  c45-cart-1: >-
    0.345 | 0.3449 | 0.3167/0.9183 | gain ratio = 0.345 | 0.34
  c45-cart-2: >-
    0.211 | 0.21125 | 0.21 | 169/800 | gain:0.211
  c45-cart-3: >-
    0.0396 | 0.04 | 0.040 | 3.96e-2
  missing-1: >-
    0.75 | 3/4 | 75% | ¾ | 4.5/6 | 75 per cent | three quarters
  missing-2: >-
    1/3 | 0.333 | ⅓ | 0.333... | 0.333 (right) | one third
  missing-3: >-
    0.688, yes | 68.8% yes | 0.69, Yes | 0.688, yes it is worth keeping | 0.688, True |
    yes, 0.688 | 0.688 y | 0.688, keep it | 0.688, yes, it beats 0.547 | 69%, worth keeping
  regression-1: >-
    37.33 | 37.3 | 112/3 | 37 1/3 | 37,33 | variance = 37.333
  regression-2: >-
    96, yes | 96 yes | gain = 96, yes | 96.0, yes it's better | 96, better | 96; YES | 96 and yes |
    96,yes | 96, yes, 96 > 66.7 | Yes, gain 96 | 96, yes it is | 96, it is a better question |
    96 (better)
  regression-3: >-
    7.54 | 7.5 | 7.54 thousand | 200 * 0.0377 | rent = 7.54
  pruning-1: >-
    0.0867 | 0.087 | 13/150 | alpha = 0.0867 | α = 0.0867 | (0.24 - 0.0667)/2
  pruning-2: >-
    1.922, yes | 1.92 yes | 1.92 errors, yes | 1.922, yes it survives | 1.172 + 0.75, yes |
    1.92, it survives | 1.92, yes it is not pruned | 1.92, not pruned
  pruning-3: >-
    0.00408 | 0.0041 | 4.08e-3 | alpha=0.00408 | 4.08 x 10^-3 | 4.08E-03
  instability-1: >-
    16 | 16.0 | x = 16 | at 16 | x <= 16 | 4^2 | 4² | sixteen
  instability-2: >-
    0.49, fraud | 0.490 fraud | 24/49, Fraud | Gini 0.49, predicts fraud | fraud, 0.49 |
    (0.4898, 'fraud') | 0.49 and it predicts fraud | 0.49, fraud because 12 > 9 |
    gini = 0.49, class = fraud | 0.49, class: fraud | 0.49; predicted class fraud | 0.49 -> fraud
  instability-3: >-
    A, D | A and D | a d | D, A | AD | {"A", "D"} | A & D | customers A and D | A,D
  forests-1: >-
    0.672 | 67.2% | 1 - 0.8^5 | 1-(4/5)**5 | 2101/3125 | p = 0.67 | 1 - 0.8⁵ | 1 – (1 – 1/5)^5 |
    67.232% | 0.672 (67.2%) | 0.67232 = 67% | ２/３ ≈ 0.672
  forests-2: >-
    2.5 | 5/2 | 2 1/2 | 2½ | 2 + 0.5 | 2,5 | 0.25*8 + 0.75*8/12
  importance-1: >-
    0.261 | 26.1% | 0.127/0.4861 | 0.26 | tenure = 0.261
  importance-2: >-
    1/3 | 0.333 | 4/12 | 33.3% | by 0.333 | 33.3 percentage points | it falls by 1/3
  importance-3: >-
    14, no | 14 no | 14 features, no | 14, False | 14, no it is not | fourteen, no | 14 n
  boosting-1: >-
    3.75 | +3.75 | 15/4 | 3 3/4 | 14 - 10.25 | residual = 3.75 | 3.75 hours
  boosting-2: >-
    12.22 | 12.2 | 110/9 | MSE = 12.222 | 18.472 - 6.25
  boosting-3: >-
    3, 0 | 3.0 0.0 | (3.000, 0.000) | 3 and 0 | stumps 3, depth two 0 | 3, 2.66e-15 |
    stumps:3, depth 2:0 | 3 with stumps, 0 with a depth of two | 3,0 | 3, 0.0 |
    RMSE 3 with stumps and 0 with depth 2 | 3 then 0 | 3.0, ~0 | depth 1: 3, depth 2: 0 |
    3, almost 0 | 3, zero | stumps = 3.0, depth2 = 0.0
  thresholds-1: >-
    0.55 | 22/40 | 55% | 11/20 | 22/(22+18) | precision = 0.55 | 22 of 40
  thresholds-2: >-
    530 | $530 | 530.00 | 90*2 + 10*35 | 180 + 350 = 530 | 530 in total | £530 | cost 530 | 530 € |
    530. | $ 530 | 530 dollars | total cost: 530 | 5.3e2
  thresholds-3: >-
    0.792 | 9.5/12 | 19/24 | AUC = 0.79 | 79.2%
  boosting-classes-1: >-
    0.511 | 0.51 | ln(10/6) | ln(5/3) | say = 0.511 | ln 5/3 = 0.511
  boosting-classes-2: >-
    -0.96 | −0.96 | -24/25 | -1.125/1.1719 | value = -0.96 | -0,96
  boosting-classes-3: >-
    0.508 | 50.8% | 0.5077 | p = 0.508 | 1/(1+exp(-0.0308)) | 0.51
  boosting-classes-4: >-
    18 | 18 rows | eighteen | 18 of 20 | 18 of the 20 | 18 flipped
  xgboost-1: >-
    0.857 | 6/7 | 1.5/1.75 | +0.857 | 0.86 | w = 0.857
  xgboost-2: >-
    1.0635 | 1.06 | 67/63 | 1.2857 + 0.1111 - 0.3333 | gain=1.063
  xgboost-3: >-
    52 | 52 rows | at least 52 | n = 52 | fifty-two | n >= 52
  xgboost-4: >-
    7 | λ = 7 | lambda=7 | seven | lambda 7
  tuning-1: >-
    9, 2.5 | (9, 2.5) | 9 and 2.5 | bias² = 9, variance = 2.5 | bias^2 = 9 variance = 2.5 | 9 5/2 |
    9; 2,5 | squared bias 9, variance 2.5 | variance 2.5, squared bias 9 | 9,2.5 |
    bias squared = 9, var = 2.5 | [9, 2.5] | 9 2.5 | (9.0, 2.5)
  tuning-2: >-
    0.651 | 65.1% | 1 - 0.9^10 | 1-0.9**10 | 65% | about 65%
  tuning-3: >-
    0.8175 | 81.75% | .8175 | 0,8175 | (0.78 + 15*0.82)/16
  tuning-4: >-
    0.555 | 55.5% | 0.5550 ± 0.087 | 0.56 | accuracy 0.555
  explaining-1: >-
    0.194 | 7/36 | 0.1944 | 7/12 * 1/3 | 19.4% | 7/12 x 1/3
  explaining-2: >-
    -0.306 | -11/36 | −0.3056 | -0.31 | phi = -0.3056 | -(0.4167 + 0.1944)/2
  explaining-3: >-
    0.722 | 13/18 | 72.2% | (7 + 5/3)/12 | 0.72
  explaining-4: >-
    0.69 | 69% | 0.690 | 1/(1+e^-0.8) | 1 / (1 + exp(-0.8)) | sigmoid(0.8)
  explaining-5: >-
    28.9 | 28.9 thousand | $28.9k | 28.9k | 28.9 thousand dollars | $28,900 | 29
  lab1-penguins-1: >-
    0.237 | 0.2367 | gain = 0.237 | 0.24 | np.float64(0.23671771953632303)
  lab1-penguins-4: >-
    40 | largest = 40 | 40 birds | np.int64(40) | min_samples_leaf=40
  lab1-penguins-5: >-
    0.820 | 82% | score = 0.82 | 0.820211161387632
  lab2-baseline-5: >-
    9 | depth 9 | max_depth=9 | nine
  lab3-final-key-1: >-
    5 | 5 leaves | leaves = 5 | five
  lab3-final-key-2: >-
    0.11 | 0.110 | dream = 0.11 | 11%
  lab3-final-key-3: >-
    0.93 | 0.930 | 93.0% | score:0.9297
  lab3-final-key-4: >-
    0.021 | 0.0209 | 2.1% | ± 0.021 | error = 0.0209
  lab4-diagnosis-1: >-
    5 | 5 leaves | 5.0
  lab4-diagnosis-2: >-
    2 | weight 2 | a weight of 2 | cheapest = 2
  lab4-diagnosis-3: >-
    0.940 | 0.94 | 94% | accuracy = 0.9403
  lab4-diagnosis-4: >-
    0.875 | 56/64 | 7/8 | 87.5% | (64-8)/64 | 56 of 64
  lab4-diagnosis-5: >-
    0.041 | 0.0413 | sqrt(0.875*0.125/64) | 4.1% | √(0.875 × 0.125 / 64)
  lab5-housing-1: >-
    67.7 | 67.73 | RMSE 67.7 | 67.7 ± 1.2 | 67.7k
  lab5-housing-2: >-
    74.3 | 74.32 | 74.3 thousand | tree_without_place = 74.317
  lab5-housing-3: >-
    51.0 | 51.02 | 51 | 51.019 | $51,019 | floor = 51.02
  lab5-housing-4: >-
    1 | one | 1 of 10 | 1 fold | 1 out of 10 | only 1
  lab7-decision-1: >-
    75.9 | 75.92 | 76 | 75.9 per hundred rows | baseline = 75.917
  lab7-decision-2: >-
    31.5 | 31.47 | 31.5 ± 1.1 | cost = 31.47
  lab7-decision-3: >-
    29.2 | 29.23 | 29,23 | booster_cost = 29.233
  lab7-decision-4: >-
    0.0906 | 0.091 | Brier = 0.0906 | 0.09059640982892897
  lab7-decision-5: >-
    0.738 | 73.8% | 0.74 | recall = 0.738
  lab7-decision-6: >-
    0.805 | 80.5% | 0.81 | recall 0.805
  lab7-decision-7: >-
    0.187 | 0.19 | 0.187 log-odds | by 0.187 | shortfall = 0.1873
undecided:
  pruning-2: >-
    1.92 < 2.25, yes
  instability-2: >-
    0.49, frauds
  best-split-3: >-
    5.45 sepal length | length <= 5.45 | sepal length (cm) <= 5.45: gain 0.228
  best-split-2: >-
    between 3 and 5
  questions-2: >-
    2^5 = 32 >= 26 so 5 | 5 (2^5=32)
  boosting-classes-1: >-
    log(5/3)
  missing-2: >-
    0.33
rejected:
  questions-1: >-
    8 | 12/8 | 1/3 | 0.667% | 2/3 or 1/2 | not 2/3 | 8/12 = 0.5 | 0.5 = 8/12 | less than 2/3 |
    > 0.667 | 1 - 2/3 | 2/3 wrong | 4 of 12
  questions-2: >-
    4 or 5 | 4-5 | 5-6 | 4, 5 | 5 6 | more than 5 | not five | 5 or more | under 5 | 5.2 |
    between 4 and 5 | five hundred | 5k | 5 million | twice 5 | 5 squared | half of 5 | 5! |
    minus 5 | anything but 5 | 5 or so or six | isn't 5 | 5 (or 6) | 5 (6) | 4.7 | 5 ± 1 | 2+2 |
    maybe 5 | 5?6 | 4 → 5 | almost 5 | depth > 5 | 6 = 5 | 4 then 5 | 5 and six | 5 too few
  impurity-1: >-
    0.38 | 0.62 0.38 | 0.62 (not sure, maybe 0.38) | 0.5 ± 0.2 | 0.62 ± 0.5 | -0.62 |
    negative 0.62 | 62 | gini != 0.62 | gini ≠ 0.62 | g = 0.38 g = 0.62 | 0.38, gini = 0.62
  impurity-2: >-
    2 | 1 1/4 | 13/4 | 1 3 4 | 1.75 nats | 175
  impurity-4: >-
    1.324 | 1.324, yes | no | 1.324, yes or no | 1.324, yes no | 1.324, no, yes | 1.324, maybe |
    1.324, not no | 1.324, no idea | 1.324, not worse | 1.324, no it is better | 1.324 0.667 no |
    0.667, no | 1.324, yes/no | 1.324, I don't know | 1.324, no clue | 1.324, not sure |
    1.324, no it isn't worse | 1.324, petals are worse | 1.324, no or maybe | 1.324, no wait yes |
    1.324, yes and no | 1.324, better no worse | 1.324, no, 0.5 or so | 1.324 better, no |
    1.324, no way to say | 1.324, it is better | 1.324, no, sepals are better |
    1.324, not much worse | 0.667, 1.324, no | 1.324, no, or yes
  best-split-2: >-
    x <= 7 | sun <= 4 or sun <= 7 | 4, 7 | water <= 4 | not sun <= 4 | sun != 4 | 4 or 7 | y <= 4 |
    4 and 7
  best-split-3: >-
    5.45 | x <= 5.45 | sepal width 5.45 | sepal 5.45 | sepal length | petal length <= 5.45 |
    sepal length or width 5.45 | sepal length 5.45 3.35 | not sepal length 5.45 |
    sepal length sepal width 5.45 | sepal length <= 5.45 or 3.35
  growing-1: >-
    5.5, 2.5 | 2.5 | 2.5 or 5.5 | 2.5, 5.5, 3.5 | 2.5, not 5.5
  reading-1: >-
    2/3, 1/2 | confidence = 1/2 support = 2/3 | 1/2 | 1/2 or 2/3 | 50% confidence, 66.7% support |
    confidence 1/2, 2/3 | support 1/2 or 1/3 confidence 2/3
  reading-2: >-
    3 or 4 | not rule 4 | rules 3 and 4 | third | 1/4
  reading-3: >-
    char_freq_$ | char_freq_ | not char_freq_! | char_freq_! or char_freq_$ |
    char_freq_!, char_freq_$
  concavity-2: >-
    0.0161 | ±0.0161 | +/- 0.0161
  id3-3: >-
    buying, persons | persons | persons or buying | persons, not buying | persons, buying, maint
  missing-3: >-
    0.688, no | 0.688, not worth keeping | 0.688, yes it is not worth keeping |
    0.688, don't keep it | 0.688, drop it | 0.688, no need to keep it | 0.688, keep or drop
  regression-2: >-
    96, no | 96, not better | 96, worse | 96, yes or no | 96, no better | 96, yes it is worse |
    96, age <= 5 is better | 96, it isn't better | 96, yes it isn't | 96, hardly better |
    96, the other is better | 96, better question is age <= 5
  pruning-2: >-
    1.922, it does not survive | 2.25, yes | 1.922 or 2.25, yes | 1.92, it is pruned
  instability-2: >-
    0.49, honest | 0.49, not fraud | 0.49, fraud or honest | 0.49 | 0.49, honest fraud |
    0.49, no fraud | 0.49, fraud honest
  instability-3: >-
    A | A or D | A, D, J | A to D | A-D | not A and D | ABD | all but A and D
  boosting-3: >-
    0, 3 | 3 | 3 or 0 | stumps 0, depth two 3 | depth two 3, stumps 0
  thresholds-2: >-
    1380 | 1,380 | 530k | 5,30 | 530% | 530 or 1380 | 1 380 | 5 30
  boosting-classes-4: >-
    18 of 25 | 20 | 18-20 | 2 of 20 | 18 not flipped
  xgboost-3: >-
    51 | 51.02 | 51 or 52 | at most 52 | more than 52
  tuning-1: >-
    2.5, 9 | variance 9, bias² 2.5 | 11.5 | 9 or 2.5 | 9
  tuning-3: >-
    0.82 | 0.8
  explaining-5: >-
    46.4 | 28.9 million | $28.9 or $46.4
  forests-1: >-
    1-1/e
