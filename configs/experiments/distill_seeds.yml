# Three students of one teacher. scripts/experiment.py runs it.
config: configs/nl_ner_distilled.cfg
paths:
  train: corpus/nl/train.spacy
  dev: corpus/nl/dev.spacy
  test: corpus/nl/test.spacy
  vectors: corpus/nl_vectors
  model_labelled: corpus/nl_labelled/docs

rows:
  - {name: student, title: The student, seeds: [0, 1, 2]}
