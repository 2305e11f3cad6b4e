"""Short answers: ProtSi, the recommended scorer, and the choice of answers to mark.

The recommended scorer, `short-answer`, has five steps.

1. Likeness. An answer is a set of character runs and of nearby word pairs. A fragment weighs more the
   more answers have it, which is the opposite of TF-IDF, since marks turn on what many pupils say. An
   encoder adds its token states, and the answer's nearness to landmarks among them.
2. Prior. An answer is expected to score more the more it covers of the closest model answer, and of what
   the class wrote.
3. Focus. Once the broad trend is taken out of the marks, each feature weighs as much as it correlates
   with what is left.
4. Regression. For each step of the scale, a Gaussian process estimates whether the answer has climbed it.
   Its settings are fixed, since there is nothing to tune on a handful of marks.
5. Calibration. An S-curve gives held-out estimates the mean and spread of the marks. They give the
   intervals too, which so describe answers like the marked ones.
"""
