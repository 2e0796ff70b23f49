# What each part of the model buys. scripts/experiment.py runs it.
config: configs/nl_ner.cfg
paths:
  train: corpus/nl/train.spacy
  dev: corpus/nl/dev.spacy
  test: corpus/nl/test.spacy
  vectors: corpus/nl_vectors

parts:
  # The rungs below the default have its recipe, with a simpler encoder and a shorter run.
  simple: &simple
    components.crf_ner.model.tok2vec.attention: false
    components.crf_ner.model.tok2vec.char_filters: 128
    components.crf_ner.model.tok2vec.char_kernel: 3
    initialize.after_init.epochs: 14
  classic: &classic
    components.crf_ner.scheme: BIO
    components.crf_ner.model.tok2vec.static_vectors: false
    components.crf_ner.model.tok2vec.shapes: false
    components.crf_ner.model.tok2vec.word_width: 300
    components.crf_ner.model.tok2vec.max_words: 20000
    components.crf_ner.model.tok2vec.word_from_vectors: true
    components.crf_ner.model.tok2vec.word_dropout: 0.0
    components.crf_ner.model.tok2vec.char_width: 30
    components.crf_ner.model.tok2vec.char_filters: 50
    components.crf_ner.model.tok2vec.char_kernel: 3
    components.crf_ner.model.tok2vec.max_chars: 20
    components.crf_ner.model.tok2vec.projection: 0
    components.crf_ner.model.tok2vec.lstm_width: 256
    components.crf_ner.model.tok2vec.memory: false
    training.dropout: 0.5
    training.batcher: {"@batchers": spacy.batch_by_sequence.v1, size: 32, get_length: null}
    training.optimizer:
      {"@optimizers": Adam.v1, learn_rate: 0.001, L2: 0.0, grad_clip: 5.0, use_averages: false}
    initialize.after_init.epochs: 8
    initialize.after_init.patience: 3
  softmax: &softmax
    components.crf_ner.model.@architectures: spacy_crf.Softmax.v1
  no_chars: &no_chars
    components.crf_ner.model.tok2vec.char_filters: 0
  no_casing: &no_casing
    training.batcher.augmenter: null
  protocol: &protocol
    sample: {sentences: 10000, per_doc: 1}
    seeds: [0, 1, 2]

rows:
  - <<: *protocol
    name: random
    title: BiLSTM, random embeddings
    published: 51.0
    overrides:
      <<: [*softmax, *no_chars, *classic]
      components.crf_ner.model.tok2vec.word_from_vectors: false
  - <<: *protocol
    name: fasttext
    title: BiLSTM, fastText
    published: 68.5
    overrides:
      <<: [*softmax, *no_chars, *classic]
  - <<: *protocol
    name: chars
    title: With the character CNN only
    overrides:
      <<: [*softmax, *classic]
  - <<: *protocol
    name: crf
    title: With the CRF only
    overrides:
      <<: [*no_chars, *classic]
  - <<: *protocol
    name: both
    title: With both
    published: 80.2
    overrides: *classic
  - name: all-data
    title: + all the training data
    sample: {per_doc: 1}
    overrides: *classic
  - name: bioes
    title: + BIOES
    sample: {per_doc: 1}
    overrides:
      <<: *classic
      components.crf_ner.scheme: BIOES
  - name: recipe
    title: + our recipe
    overrides:
      <<: [*no_casing, *simple]
      components.crf_ner.model.tok2vec.memory: false
  - name: memory
    title: + document memory
    overrides:
      <<: [*no_casing, *simple]
  - name: casing
    title: + case augmentation
    overrides:
      <<: *simple
      training.batcher.augmenter: {"@augmenters": spacy_crf.Casing.v1, lower: 0.15, upper: 0.05}
  - name: default
    title: + attention, variation, 24 epochs (the default)
  - name: spacy
    title: spaCy's ner
    spacy_ner: true
