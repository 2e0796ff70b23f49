# Three students of one teacher, and one each with less text. scripts/experiment.py runs it.
config: configs/nl_ner_distilled.cfg
paths:
  train: corpus/nl/train.spacy
  dev: corpus/nl/dev.spacy
  test: corpus/nl/test.spacy
  vectors: corpus/nl_vectors
  model_labelled: corpus/nl_labelled/docs

rows:
  - {name: student, title: The student, seeds: [0, 1, 2]}
  - {name: quarter, title: A quarter of the text, text_every: 4}
  - name: gold
    title: No text
    overrides:
      initialize.after_init.epochs: 54  # as many steps as a student takes
      training.batcher:
        "@batchers": spacy_crf.RunBatcher.v1
        size: 1700
        run_length: 500
        augmenter: {"@augmenters": spacy_crf.Variation.v1}
