title: "spacy-crf"
description: "Train, score and package a Dutch BiLSTM-CRF. CoNLL-2002 is for research only."

vars:
  seed: 0
  # A path or URL of a fastText .vec or .vec.gz file, and the rows to read of it.
  vectors: "default"
  max_rows: 200000
  # For `robustness`: a corpus from another domain, in columns.
  other_corpus: ""

workflows:
  all: [fetch, convert, vectors, train, evaluate, package]
  sample: [sample-convert, sample-train, sample-evaluate, sample-package]
  seeds: [fetch, convert, vectors, seeds-run]
  robustness: [fetch, convert, vectors, train, robustness-run]
  small: [fetch, convert, vectors, small-run, new-label-run]
  ladder: [fetch, convert, vectors, ladder-run]
  benchmark: [fetch, convert, vectors, train, fetch-peer, benchmark-run]
  benchmark-tag: [fetch, convert, vectors, train, benchmark-tag-run]

commands:
  # No outputs are declared, so the checksums are checked on every run.
  - name: fetch
    help: "Fetch and check CoNLL-2002 and the vectors"
    script:
      - "python scripts/fetch_assets.py --lang nl --vectors '${vars.vectors}'"

  - name: convert
    help: "Convert the corpus to DocBin, one Doc an article"
    script:
      - "python scripts/convert_conll2002.py assets/conll2002 corpus/nl --lang nl"
    deps: [assets/conll2002/ned.train, assets/conll2002/ned.testa, assets/conll2002/ned.testb]
    outputs: [corpus/nl/train.spacy, corpus/nl/dev.spacy, corpus/nl/test.spacy]

  - name: vectors
    help: "Build the vector table"
    script:
      - "python scripts/import_vectors.py assets/nl_vectors.json corpus/nl_vectors --lang nl --max-rows ${vars.max_rows}"
    deps: [assets/nl_vectors.json]
    outputs: [corpus/nl_vectors]

  - name: train
    help: "Train, and keep the epoch with the best dev F1"
    script:
      - >-
        python -m spacy_crf train configs/nl_ner.cfg --output training/nl_ner
        --paths.train corpus/nl/train.spacy --paths.dev corpus/nl/dev.spacy
        --paths.vectors corpus/nl_vectors --system.seed ${vars.seed}
    deps: [configs/nl_ner.cfg, corpus/nl/train.spacy, corpus/nl/dev.spacy, corpus/nl_vectors]
    outputs: [training/nl_ner/model-best]

  - name: evaluate
    help: "Score the model on ned.testb, and write the report"
    script:
      - >-
        python -m spacy_crf evaluate training/nl_ner/model-best corpus/nl/test.spacy
        --train corpus/nl/train.spacy --log training/nl_ner/log.jsonl
        --json metrics/nl_ner.json --html metrics/nl_ner.html
    deps: [training/nl_ner/model-best, corpus/nl/test.spacy]
    outputs: [metrics/nl_ner.json, metrics/nl_ner.html]

  - name: package
    help: "Build the model's wheel and the library's"
    script:
      - >-
        python -m spacy_crf package training/nl_ner/model-best packages/nl_ner --name ner_conll2002
        --metrics metrics/nl_ner.json --meta configs/cards/nl_ner.json --meta assets/nl_vectors.json
    deps: [training/nl_ner/model-best, metrics/nl_ner.json, configs/cards/nl_ner.json, assets/nl_vectors.json]
    outputs: [packages/nl_ner]

  # The experiments keep track of their own runs, and timings are always taken anew.
  - name: seeds-run
    help: "Train and score the default model with three seeds"
    script: ["python scripts/experiment.py configs/experiments/seeds.yml"]

  - name: ladder-run
    help: "Measure what each part of the model buys"
    script: ["python scripts/experiment.py configs/experiments/ladder.yml"]

  - name: small-run
    help: "Train on 200 and 2,000 sentences, beside spaCy's ner"
    script: ["python scripts/experiment.py configs/experiments/small.yml"]

  - name: new-label-run
    help: "Add MISC to a model that was trained without it"
    script:
      - "python scripts/new_label.py configs/nl_ner.cfg corpus/nl corpus/nl_vectors metrics/new_label.json"

  - name: robustness-run
    help: "Score raw, recased and very long text"
    script:
      - >-
        python scripts/robustness.py training/nl_ner/model-best corpus/nl/test.spacy
        metrics/robustness.json --other '${vars.other_corpus}'

  - name: fetch-peer
    help: "Fetch and check the entity recognizer of nl_core_news_md"
    script: ["python scripts/fetch_peer.py"]

  - name: benchmark-run
    help: "Time the pipeline beside nl_core_news_md"
    script:
      - >-
        python scripts/benchmark.py training/nl_ner/model-best assets/peer
        corpus/nl/test.spacy metrics/benchmark.json

  - name: benchmark-tag-run
    help: "Time `spacy-crf tag` with more workers and more input"
    script:
      - "python scripts/benchmark_tag.py training/nl_ner/model-best corpus/nl/train.spacy metrics/benchmark_tag.json"

  - name: sample-convert
    help: "Convert the sample corpus and its vectors"
    script:
      - "python -m spacy_crf convert corpus/sample/train.conll corpus/sample_docs/train.spacy"
      - "python -m spacy_crf convert corpus/sample/dev.conll corpus/sample_docs/dev.spacy"
      - "python -m spacy_crf vectors corpus/sample/vectors.vec corpus/sample_vectors --lang nl"
    deps: [corpus/sample]
    outputs: [corpus/sample_docs, corpus/sample_vectors]

  - name: sample-train
    help: "Train on the sample corpus"
    script:
      - >-
        python -m spacy_crf train configs/nl_ner.cfg --output training/sample
        --paths.train corpus/sample_docs/train.spacy --paths.dev corpus/sample_docs/dev.spacy
        --paths.vectors corpus/sample_vectors --system.seed ${vars.seed}
        --initialize.after_init.epochs 5 --initialize.after_init.min_steps 100
        --training.batcher.size 300 --training.batcher.run_length 100
    deps: [configs/nl_ner.cfg, corpus/sample_docs, corpus/sample_vectors]
    outputs: [training/sample/model-best]

  - name: sample-evaluate
    help: "Score the sample model, and write the report"
    script:
      - >-
        python -m spacy_crf evaluate training/sample/model-best corpus/sample/test.conll
        --train corpus/sample/train.conll --log training/sample/log.jsonl
        --json metrics/sample.json --html metrics/sample.html
    deps: [training/sample/model-best, corpus/sample]
    outputs: [metrics/sample.json, metrics/sample.html]

  - name: sample-package
    help: "Build the sample model's wheel and the library's"
    script:
      - >-
        python -m spacy_crf package training/sample/model-best packages/sample --name ner_sample
        --metrics metrics/sample.json --meta configs/cards/sample.json
    deps: [training/sample/model-best, metrics/sample.json, configs/cards/sample.json]
    outputs: [packages/sample]
