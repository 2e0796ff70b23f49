title: "spacy-crf"
description: "Train, score and package CRF taggers. CoNLL-2002 is for research only."

# Write paths with forward slashes, on Windows too: spaCy reads a backslash as an escape.
vars:
  # nl or es. Only `all` takes es.
  lang: "nl"
  seed: 0
  # Sentences a Doc, where a corpus marks no articles.
  n_sents: 100
  # A path or URL of a fastText .vec or .vec.gz file, and the rows to read of it.
  vectors: "default"
  max_rows: 200000
  # For `robustness` and `benchmark-cascade`: a corpus from another domain, in columns.
  other_corpus: ""
  # For `transformer`: a Hugging Face name or a folder, and what to train on.
  transformer: "FacebookAI/xlm-roberta-base"
  frozen_layers: 0
  threads: 2
  gpu_id: -1
  # For `distill`: any spaCy pipeline, any input of `spacy-crf tag`, and pairs such as PERSON=PER.
  teacher: "training/nl_ner_trf/model-best"
  text: "corpus/nl_text"
  label_map: ""
  # More options of `spacy-crf label`, such as "--input-format lines --ray auto". Set them here.
  label_options: ""
  # For `nested`: a folder with the files of DaN+, where they cannot be downloaded.
  danplus: ""
  # For `small`: a folder with the files of its corpora, where they cannot be downloaded.
  corpora: ""

workflows:
  all: [fetch, convert, vectors, train, evaluate, package]
  transformer: [fetch, convert, transformer-train, transformer-evaluate, transformer-package]
  cascade: [fetch, convert, vectors, train, cascade-transformer, cascade-build, cascade-evaluate, cascade-package]
  distill: [fetch, convert, vectors, fetch-text, distill-teacher, distill-label, distill-train, distill-evaluate, distill-package]
  pos: [fetch, convert, vectors, pos-train, pos-evaluate, pos-package]
  nested: [nested-fetch, nested-convert, nested-compare, nested-package]
  sample: [sample-convert, sample-train, sample-evaluate, sample-package]
  seeds: [fetch, convert, vectors, seeds-run]
  robustness: [fetch, convert, vectors, train, robustness-run]
  small: [small-run]
  raw-text: [raw-text-run]
  taught: [taught-run]
  inside: [taught-run, inside-run]
  tradeoff: [tradeoff-run]
  first-model: [first-model-run]
  rounds: [rounds-run]
  accurate: [small-run, accurate-conll, accurate-fine-tuned, accurate-benchmark]
  accurate-cascade: [fetch, convert, vectors, train, accurate-conll, fetch-peer, accurate-cascade-run]
  uses: [fetch, convert, vectors, seeds-run, uses-run]
  pos-peer: [fetch, convert, vectors, pos-peer-run]
  ladder: [fetch, convert, vectors, ladder-run]
  benchmark: [fetch, convert, vectors, train, evaluate, package, fetch-peer, benchmark-run, benchmark-light, benchmark-labels]
  benchmark-cascade: [fetch, convert, vectors, train, cascade-transformer, cascade-build, cascade-evaluate, cascade-package, transformer-quantize, fetch-peer, benchmark-cascade-run]

commands:
  # No outputs are declared, so the checksums are checked on every run.
  - name: fetch
    help: "Fetch and check CoNLL-2002 and the vectors"
    script:
      - "python scripts/fetch_assets.py --lang ${vars.lang} --vectors '${vars.vectors}'"

  - name: convert
    help: "Convert the corpus to DocBin, one Doc an article"
    script:
      - "python scripts/convert_conll2002.py assets/conll2002 corpus/${vars.lang} --lang ${vars.lang} --n-sents ${vars.n_sents}"
    deps: [assets/conll2002]
    outputs: ["corpus/${vars.lang}/train.spacy", "corpus/${vars.lang}/dev.spacy", "corpus/${vars.lang}/test.spacy"]

  - name: vectors
    help: "Build the vector table"
    script:
      - "python scripts/import_vectors.py assets/${vars.lang}_vectors.json corpus/${vars.lang}_vectors --lang ${vars.lang} --max-rows ${vars.max_rows}"
    deps: ["assets/${vars.lang}_vectors.json"]
    outputs: ["corpus/${vars.lang}_vectors"]

  - name: train
    help: "Train, and keep the epoch with the best dev F1"
    script:
      - >-
        python -m spacy_crf train configs/${vars.lang}_ner.cfg --output training/${vars.lang}_ner
        --paths.train corpus/${vars.lang}/train.spacy --paths.dev corpus/${vars.lang}/dev.spacy
        --paths.vectors corpus/${vars.lang}_vectors --system.seed ${vars.seed}
    deps: ["configs/${vars.lang}_ner.cfg", "corpus/${vars.lang}/train.spacy", "corpus/${vars.lang}/dev.spacy", "corpus/${vars.lang}_vectors"]
    outputs: ["training/${vars.lang}_ner/model-best"]

  - name: evaluate
    help: "Score the model on the test set, and write the report"
    script:
      - >-
        python -m spacy_crf evaluate training/${vars.lang}_ner/model-best corpus/${vars.lang}/test.spacy
        --train corpus/${vars.lang}/train.spacy --log training/${vars.lang}_ner/log.jsonl
        --json metrics/${vars.lang}_ner.json --html metrics/${vars.lang}_ner.html
    deps: ["training/${vars.lang}_ner/model-best", "corpus/${vars.lang}/test.spacy"]
    outputs: ["metrics/${vars.lang}_ner.json", "metrics/${vars.lang}_ner.html"]

  - name: package
    help: "Build the model's wheel and the library's, full and light"
    script:
      - >-
        python -m spacy_crf package training/${vars.lang}_ner/model-best packages/${vars.lang}_ner --name ner_conll2002
        --light packages/${vars.lang}_ner_light
        --metrics metrics/${vars.lang}_ner.json --meta configs/cards/${vars.lang}_ner.json --meta assets/${vars.lang}_vectors.json
    deps: ["training/${vars.lang}_ner/model-best", "metrics/${vars.lang}_ner.json", "configs/cards/${vars.lang}_ner.json", "assets/${vars.lang}_vectors.json"]
    outputs: ["packages/${vars.lang}_ner", "packages/${vars.lang}_ner_light"]

  - name: transformer-train
    help: "Fine-tune a transformer. A stopped run goes on from its last checkpoint"
    script:
      - >-
        python -m spacy_crf train configs/nl_ner_trf.cfg --output training/nl_ner_trf --resume
        --paths.train corpus/nl/train.spacy --paths.dev corpus/nl/dev.spacy
        --components.crf_ner.model.tok2vec.name '${vars.transformer}'
        --components.crf_ner.model.tok2vec.frozen_layers ${vars.frozen_layers}
        --system.seed ${vars.seed} --threads ${vars.threads} --gpu-id ${vars.gpu_id}
    deps: [configs/nl_ner_trf.cfg, corpus/nl/train.spacy, corpus/nl/dev.spacy]
    outputs: [training/nl_ner_trf/model-best]

  - name: transformer-evaluate
    help: "Score the transformer on ned.testb, and write the report"
    script:
      - >-
        python -m spacy_crf evaluate training/nl_ner_trf/model-best corpus/nl/test.spacy
        --train corpus/nl/train.spacy --log training/nl_ner_trf/log.jsonl
        --json metrics/nl_ner_trf.json --html metrics/nl_ner_trf.html
    deps: [training/nl_ner_trf/model-best, corpus/nl/test.spacy]
    outputs: [metrics/nl_ner_trf.json, metrics/nl_ner_trf.html]

  - name: transformer-package
    help: "Build the transformer's wheel and the library's"
    script:
      - >-
        python -m spacy_crf package training/nl_ner_trf/model-best packages/nl_ner_trf
        --name ner_conll2002_trf --metrics metrics/nl_ner_trf.json --meta configs/cards/nl_ner_trf.json
    deps: [training/nl_ner_trf/model-best, metrics/nl_ner_trf.json, configs/cards/nl_ner_trf.json]
    outputs: [packages/nl_ner_trf]

  - name: transformer-quantize
    help: "Write the transformer in 8 bits"
    script:
      - "python -m spacy_crf quantize training/nl_ner_trf/model-best training/nl_ner_int8/model-best --dev corpus/nl/dev.spacy"
    deps: [training/nl_ner_trf/model-best, corpus/nl/dev.spacy]
    outputs: [training/nl_ner_int8/model-best]

  - name: cascade-transformer
    help: "Run transformer-train, if its model is not there"
    script:
      - >-
        python scripts/ensure_teacher.py training/nl_ner_trf/model-best --vars.transformer '${vars.transformer}'
        --vars.frozen_layers ${vars.frozen_layers} --vars.threads ${vars.threads} --vars.gpu_id ${vars.gpu_id}

  - name: cascade-build
    help: "Join the fast model with the transformer in 8 bits, and print the curve on the dev set"
    script:
      - >-
        python -m spacy_crf cascade training/nl_ner/model-best training/nl_ner_trf/model-best
        training/nl_ner_cascade/model-best --dev corpus/nl/dev.spacy
    deps: [training/nl_ner/model-best, training/nl_ner_trf/model-best, corpus/nl/dev.spacy]
    outputs: [training/nl_ner_cascade/model-best]

  - name: cascade-evaluate
    help: "Score the cascade on ned.testb, and write the report"
    script:
      - >-
        python -m spacy_crf evaluate training/nl_ner_cascade/model-best corpus/nl/test.spacy
        --train corpus/nl/train.spacy --json metrics/nl_ner_cascade.json --html metrics/nl_ner_cascade.html
    deps: [training/nl_ner_cascade/model-best, corpus/nl/test.spacy]
    outputs: [metrics/nl_ner_cascade.json, metrics/nl_ner_cascade.html]

  - name: cascade-package
    help: "Build the cascade's wheel and the library's, full and light"
    script:
      - >-
        python -m spacy_crf package training/nl_ner_cascade/model-best packages/nl_ner_cascade
        --light packages/nl_ner_cascade_light --name ner_conll2002_cascade --metrics metrics/nl_ner_cascade.json
        --meta configs/cards/nl_ner_cascade.json --meta assets/nl_vectors.json
    deps: [training/nl_ner_cascade/model-best, metrics/nl_ner_cascade.json, configs/cards/nl_ner_cascade.json, assets/nl_vectors.json]
    outputs: [packages/nl_ner_cascade, packages/nl_ner_cascade_light]

  - name: fetch-text
    help: "Fetch and check the default text of `distill`, unless `text` names another"
    script: ["python scripts/fetch_text.py '${vars.text}'"]

  - name: distill-teacher
    help: "Run transformer-train, if `teacher` names its model and that is not there"
    script:
      - >-
        python scripts/ensure_teacher.py '${vars.teacher}' --vars.transformer '${vars.transformer}'
        --vars.frozen_layers ${vars.frozen_layers} --vars.threads ${vars.threads} --vars.gpu_id ${vars.gpu_id}

  # No outputs are declared: the command knows by itself what it has labelled before.
  - name: distill-label
    help: "Have the teacher label the text. A stopped run goes on where it was"
    script:
      - >-
        python -m spacy_crf label '${vars.teacher}' '${vars.text}' --output corpus/nl_labelled
        --config configs/nl_ner_distilled.cfg --train corpus/nl/train.spacy
        --dev corpus/nl/dev.spacy --test corpus/nl/test.spacy --map '${vars.label_map}' ${vars.label_options}

  - name: distill-train
    help: "Train the student on gold and model-labelled text"
    script:
      - >-
        python -m spacy_crf train configs/nl_ner_distilled.cfg --output training/nl_ner_distilled
        --paths.train corpus/nl/train.spacy --paths.dev corpus/nl/dev.spacy --paths.vectors corpus/nl_vectors
        --paths.model_labelled corpus/nl_labelled/docs --system.seed ${vars.seed}
    deps: [configs/nl_ner_distilled.cfg, corpus/nl/train.spacy, corpus/nl/dev.spacy, corpus/nl_vectors, corpus/nl_labelled/docs]
    outputs: [training/nl_ner_distilled/model-best]

  - name: distill-evaluate
    help: "Score the student on ned.testb, and write the report"
    script:
      - >-
        python -m spacy_crf evaluate training/nl_ner_distilled/model-best corpus/nl/test.spacy
        --train corpus/nl/train.spacy --log training/nl_ner_distilled/log.jsonl
        --json metrics/nl_ner_distilled.json --html metrics/nl_ner_distilled.html
    deps: [training/nl_ner_distilled/model-best, corpus/nl/test.spacy]
    outputs: [metrics/nl_ner_distilled.json, metrics/nl_ner_distilled.html]

  - name: distill-package
    help: "Build the student's wheel and the library's, full and light"
    script:
      - >-
        python -m spacy_crf package training/nl_ner_distilled/model-best packages/nl_ner_distilled
        --light packages/nl_ner_distilled_light
        --name ner_conll2002_distilled --metrics metrics/nl_ner_distilled.json
        --meta configs/cards/nl_ner_distilled.json --meta assets/nl_vectors.json
        --meta corpus/nl_labelled/card.json --meta assets/nl_text.json
    deps:
      - training/nl_ner_distilled/model-best
      - metrics/nl_ner_distilled.json
      - configs/cards/nl_ner_distilled.json
      - assets/nl_vectors.json
      - corpus/nl_labelled/card.json
      - assets/nl_text.json
    outputs: [packages/nl_ner_distilled, packages/nl_ner_distilled_light]

  - name: pos-train
    help: "Train a tagger on the corpus's POS column"
    script:
      - >-
        python -m spacy_crf train configs/nl_pos.cfg --output training/nl_pos
        --paths.train corpus/nl/train.spacy --paths.dev corpus/nl/dev.spacy
        --paths.vectors corpus/nl_vectors --system.seed ${vars.seed}
    deps: [configs/nl_pos.cfg, corpus/nl/train.spacy, corpus/nl/dev.spacy, corpus/nl_vectors]
    outputs: [training/nl_pos/model-best]

  - name: pos-evaluate
    help: "Score the tagger on ned.testb"
    script:
      - >-
        python -m spacy_crf evaluate training/nl_pos/model-best corpus/nl/test.spacy
        --train corpus/nl/train.spacy --json metrics/nl_pos.json
    deps: [training/nl_pos/model-best, corpus/nl/test.spacy]
    outputs: [metrics/nl_pos.json]

  - name: pos-package
    help: "Build the tagger's wheel and the library's, full and light"
    script:
      - >-
        python -m spacy_crf package training/nl_pos/model-best packages/nl_pos --name pos_conll2002
        --light packages/nl_pos_light
        --metrics metrics/nl_pos.json --meta configs/cards/nl_pos.json --meta assets/nl_vectors.json
    deps: [training/nl_pos/model-best, metrics/nl_pos.json, configs/cards/nl_pos.json, assets/nl_vectors.json]
    outputs: [packages/nl_pos, packages/nl_pos_light]

  - name: nested-fetch
    help: "Fetch and check DaN+ and the Danish vectors"
    script: ["python scripts/fetch_assets.py --lang da --corpus '${vars.danplus}'"]

  - name: nested-convert
    help: "Convert both layers of DaN+, and build the vector table"
    script:
      - "python -m spacy_crf convert assets/danplus/da_news_train.tsv corpus/da/train.spacy --tag-columns 2,3"
      - "python -m spacy_crf convert assets/danplus/da_news_dev.tsv corpus/da/dev.spacy --tag-columns 2,3"
      - "python -m spacy_crf convert assets/danplus/da_news_test.tsv corpus/da/test.spacy --tag-columns 2,3"
      - "python scripts/import_vectors.py assets/da_vectors.json corpus/da_vectors --lang da"
    deps: [assets/danplus, assets/da_vectors.json]
    outputs: [corpus/da, corpus/da_vectors]

  - name: nested-compare
    help: "Train and score crf_spans and spaCy's spancat, with three seeds each"
    script: ["python scripts/nested.py configs/da_spans.cfg corpus/da corpus/da_vectors metrics/nested.json"]

  - name: nested-package
    help: "Write the report and the wheels of seed 0"
    script:
      - >-
        python -m spacy_crf evaluate training/nested/crf_spans-0/training/model-best corpus/da/test.spacy
        --train corpus/da/train.spacy --json metrics/da_spans.json --html metrics/da_spans.html
      - >-
        python -m spacy_crf package training/nested/crf_spans-0/training/model-best packages/da_spans
        --light packages/da_spans_light --name spans_danplus --metrics metrics/da_spans.json
        --meta configs/cards/da_spans.json --meta assets/da_vectors.json
    deps: [training/nested/crf_spans-0/training/model-best, configs/cards/da_spans.json, assets/da_vectors.json]
    outputs: [metrics/da_spans.json, metrics/da_spans.html, packages/da_spans, packages/da_spans_light]

  # The experiments keep track of their own runs, and timings are always taken anew.
  - name: seeds-run
    help: "Train and score the fast model with three seeds"
    script: ["python scripts/experiment.py configs/experiments/seeds.yml"]

  - name: ladder-run
    help: "Train the published rungs, the fast model and spaCy's ner"
    script: ["python scripts/experiment.py configs/experiments/ladder.yml"]

  - name: small-run
    help: "Train on seven small corpora with default settings, beside spaCy's ner"
    script: ["python scripts/small.py metrics/small.json --corpora '${vars.corpora}'"]

  - name: raw-text-run
    help: "Score the small corpora as raw text, and check the score that training reports"
    script: ["python scripts/small.py metrics/raw_text.json --systems unfolded --corpora '${vars.corpora}'"]

  - name: taught-run
    help: "Teach the fast model on three small corpora and their raw text"
    script: ["python scripts/taught.py metrics/taught.json --corpora '${vars.corpora}'"]

  - name: inside-run
    help: "Score two taught models inside spaCy's pipelines, which must be installed"
    script:
      - >-
        python scripts/inside.py training/taught/en-disease/project/training/model-best en_core_web_md
        training/taught/en-disease/test.conll metrics/inside_en.json
      - >-
        python scripts/inside.py training/taught/nl-news/project/training/model-best nl_core_news_md
        training/taught/nl-news/test.conll metrics/inside_nl.json

  - name: tradeoff-run
    help: "Score and time each kind of model on one small corpus, and a cascade on the contracts"
    script:
      - "python scripts/tradeoff.py metrics/tradeoff.json --plot docs/images/tradeoff.svg --corpora '${vars.corpora}'"
      - "python scripts/tradeoff.py metrics/contracts.json --only en-contracts --only-cascade --corpora '${vars.corpora}'"

  - name: first-model-run
    help: "Train on a list of names and raw text alone, for three small corpora"
    script: ["python scripts/first_model.py metrics/first_model.json --corpora '${vars.corpora}'"]

  - name: rounds-run
    help: "Simulate rounds of annotation on two small corpora, beside 500 random sentences"
    script: ["python scripts/rounds.py metrics/rounds.json --corpora '${vars.corpora}'"]

  - name: accurate-conll
    help: "Train the accurate model on all of CoNLL-2002 Dutch"
    script: ["python scripts/small.py metrics/conll.json --only nl-conll --systems accurate"]

  - name: accurate-cascade-run
    help: "Join the fast Dutch model with the accurate one, and score and time that cascade"
    script:
      - >-
        python -m spacy_crf cascade training/nl_ner/model-best training/small/nl-conll-accurate-test/model
        training/nl_ner_accurate_cascade --dev corpus/nl/dev.spacy
      - "python -m spacy_crf evaluate training/nl_ner_accurate_cascade corpus/nl/test.spacy --json metrics/accurate_cascade.json"
      - >-
        python scripts/benchmark.py training/nl_ner_accurate_cascade assets/peer corpus/nl/test.spacy
        metrics/benchmark_accurate_cascade.json --passes 1

  - name: accurate-fine-tuned
    help: "Fine-tune the accurate model's encoder on one small corpus"
    script: ["python scripts/small.py metrics/fine_tuned.json --only en-music --systems transformer"]

  - name: accurate-benchmark
    help: "Time the light wheels of an accurate model beside Hugging Face's pipeline"
    script:
      - >-
        python scripts/benchmark_accurate.py training/small/hr-news-default-test/model
        training/small/hr-news-default-test/test.conll metrics/benchmark_accurate.json

  - name: pos-peer-run
    help: "Score the tagger beside spaCy's"
    script: ["python scripts/pos_peer.py configs/nl_pos.cfg corpus/nl corpus/nl_vectors metrics/pos_peer.json"]

  - name: uses-run
    help: "Measure redact with the models of `seeds`"
    script:
      - >-
        python scripts/measure_redact.py corpus/nl metrics/redact.json training/seeds/default-0/training/model-best
        training/seeds/default-1/training/model-best training/seeds/default-2/training/model-best

  - name: robustness-run
    help: "Score raw, marked-up and recased text, and lists"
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
      - "python scripts/benchmark.py training/nl_ner/model-best assets/peer corpus/nl/test.spacy metrics/benchmark.json"

  - name: benchmark-light
    help: "Install the light wheels in a new environment, and time them beside the peer"
    script:
      - "python scripts/benchmark_light.py packages/nl_ner_light assets/peer corpus/nl/test.spacy metrics/benchmark_light.json"

  - name: benchmark-cascade-run
    help: "Score and time each setting of the cascade, and the transformer alone, beside the peer"
    script:
      - >-
        python scripts/benchmark_cascade.py training/nl_ner_cascade/model-best packages/nl_ner_cascade_light
        training/nl_ner_trf/model-best training/nl_ner_int8/model-best assets/peer corpus/nl/test.spacy
        metrics/benchmark_cascade.json --other '${vars.other_corpus}'

  - name: benchmark-labels
    help: "Time models with many labels, which it first trains"
    script:
      - "python scripts/benchmark_labels.py training/nl_ner/model-best corpus/nl corpus/nl_vectors metrics/benchmark_labels.json"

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
        --components.crf_ner.model.tok2vec.name null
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
    help: "Build the sample model's wheel and the library's, full and light"
    script:
      - >-
        python -m spacy_crf package training/sample/model-best packages/sample --name ner_sample
        --light packages/sample_light
        --metrics metrics/sample.json --meta configs/cards/sample.json
    deps: [training/sample/model-best, metrics/sample.json, configs/cards/sample.json]
    outputs: [packages/sample, packages/sample_light]
