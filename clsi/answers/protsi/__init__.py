"""ProtSi, the few-shot scorer of short answers.

A frozen BERT feeds two LSTMs. Similarity layers compare an answer with the model answer, and a level's
prototype is the mean of its similarity vectors. It departs from the paper in these ways:

- It reads the first 128 principal components of BERT's states, which trains in under half the time.
- An epoch has 16 to 120 episodes, by the number of marks, where the paper has 8,100.
- Unlabelled answers and prototypes come from the training table alone. The paper takes them from the test
  split.
- Paraphrases come from the encoder's masked-language head, or from `--paraphraser`, and not from
  ProtAugment.
- There may be several model answers. With none, the most typical answer with the top score stands in.
- The score is the calibrated expected level under equation 3, and not the nearest prototype of equation
  9.
"""
