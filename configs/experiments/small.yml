# Small corpora, in Docs of ten sentences as `convert` cuts them. scripts/experiment.py runs it.
config: configs/nl_ner.cfg
paths:
  train: corpus/nl/train.spacy
  dev: corpus/nl/dev.spacy
  test: corpus/nl/test.spacy
  vectors: corpus/nl_vectors

rows:
  - name: spacy-200
    title: 200 sentences, spaCy's ner
    sample: &tiny {sentences: 200, per_doc: 10}
    spacy_ner: true
  - name: ours-200
    title: 200 sentences, spacy-crf
    sample: *tiny
  - name: spacy-2000
    title: 2,000 sentences, spaCy's ner
    sample: &small {sentences: 2000, per_doc: 10}
    spacy_ner: true
  - name: ours-2000
    title: 2,000 sentences, spacy-crf
    sample: *small
