# The published rungs of the classic protocol, beside our default and spaCy's ner.
# scripts/experiment.py runs it.
config: configs/nl_ner.cfg
paths:
  train: corpus/nl/train.spacy
  dev: corpus/nl/dev.spacy
  test: corpus/nl/test.spacy
  vectors: corpus/nl_vectors

parts:
  classic: &classic
    components.crf_ner.scheme: BIO
    components.crf_ner.model.tok2vec.name: null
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
  bilstm_alone: &bilstm_alone
    <<: *classic
    components.crf_ner.model.@architectures: spacy_crf.Softmax.v1
    components.crf_ner.model.tok2vec.char_filters: 0

rows:
  - name: random
    title: BiLSTM, random embeddings
    published: 51.0
    sentences: 10000
    overrides:
      <<: *bilstm_alone
      components.crf_ner.model.tok2vec.word_from_vectors: false
  - name: fasttext
    title: BiLSTM, fastText
    published: 68.5
    sentences: 10000
    overrides: *bilstm_alone
  - name: both
    title: With a character CNN and a CRF
    published: 80.2
    sentences: 10000
    overrides: *classic
  - name: default
    title: Our fast model
  - name: spacy
    title: spaCy's ner
    spacy_ner: true
