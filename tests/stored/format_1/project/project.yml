title: "nl_ner"
description: "Train, score and package a named-entity model. See README.md."

# Write paths with forward slashes, on Windows too: spaCy reads a backslash as an escape.
vars:
  name: "ner"
  version: "0.1.0"
  seed: 0
  epochs: 24
  # A small corpus is gone through more often, to reach this many updates.
  min_steps: 400
  # For `distill`: any spaCy pipeline, any input of `spacy-crf tag`, and pairs such as PERSON=PER.
  teacher: ""
  text: "assets/text"
  label_map: ""
  # More options of `spacy-crf label`, such as "--input-format lines --ray auto". Set them here.
  label_options: ""
  student_epochs: 18
  # Model-labelled tokens in each of those.
  student_tokens: 400000

workflows:
  all: [convert, train, evaluate, package]
  distill: [convert, distill-label, distill-train, distill-evaluate, distill-package]

commands:
  - name: convert
    help: "Read the data into spaCy's format"
    script:
      - "python -m spacy_crf split assets/data.conll corpus --dev 0.2 --seed 0 --config config.cfg --n-sents=5"
    deps: [config.cfg, assets/data.conll]
    outputs:
      - corpus/train.spacy
      - corpus/dev.spacy

  - name: train
    help: "Train, and keep the epoch with the best dev F1"
    script:
      - >-
        python -m spacy_crf train config.cfg --output training
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --system.seed ${vars.seed} --initialize.after_init.epochs ${vars.epochs}
        --initialize.after_init.min_steps ${vars.min_steps}
    deps: [config.cfg, corpus/train.spacy, corpus/dev.spacy]
    outputs: [training/model-best]

  - name: evaluate
    help: "Score the model on the dev set"
    script:
      - >-
        python -m spacy_crf evaluate training/model-best corpus/dev.spacy
        --json metrics/dev.json --html metrics/dev.html
        --train corpus/train.spacy --log training/log.jsonl
    deps: [training/model-best, corpus/dev.spacy]
    outputs: [metrics/dev.json, metrics/dev.html]

  - name: package
    help: "Build the model's wheel and the library's"
    script:
      - >-
        python -m spacy_crf package training/model-best packages --light packages_light
        --name ${vars.name} --version ${vars.version}
        --metrics metrics/dev.json --meta card.json
    deps: [training/model-best, metrics/dev.json, card.json]
    outputs: [packages, packages_light]

  # No outputs are declared: the command knows by itself what it has labelled before.
  - name: distill-label
    help: "Have the teacher label the text. A stopped run goes on where it was"
    script:
      - >-
        python -m spacy_crf label '${vars.teacher}' '${vars.text}' --output distilled/labelled
        --config student.cfg --train corpus/train.spacy --dev corpus/dev.spacy
        --map '${vars.label_map}' ${vars.label_options}

  - name: distill-train
    help: "Train the student on gold and model-labelled text, and keep the best on dev"
    script:
      - >-
        python -m spacy_crf train student.cfg --output distilled/training
        --paths.train corpus/train.spacy --paths.dev corpus/dev.spacy
        --paths.model_labelled distilled/labelled/docs --system.seed ${vars.seed}
        --initialize.after_init.epochs ${vars.student_epochs} --training.batcher.tokens ${vars.student_tokens}
        --initialize.after_init.min_steps ${vars.min_steps}
    deps: [student.cfg, corpus/train.spacy, corpus/dev.spacy, distilled/labelled/docs]
    outputs: [distilled/training/model-best]

  - name: distill-evaluate
    help: "Score the student on the dev set"
    script:
      - >-
        python -m spacy_crf evaluate distilled/training/model-best corpus/dev.spacy
        --json distilled/metrics/dev.json --html distilled/metrics/dev.html
        --train corpus/train.spacy --log distilled/training/log.jsonl
    deps: [distilled/training/model-best, corpus/dev.spacy]
    outputs: [distilled/metrics/dev.json, distilled/metrics/dev.html]

  - name: distill-package
    help: "Build the student's wheel and the library's"
    script:
      - >-
        python -m spacy_crf package distilled/training/model-best distilled/packages --light distilled/packages_light
        --name ${vars.name}_distilled --version ${vars.version}
        --metrics distilled/metrics/dev.json --meta card.json --meta student.json
        --meta distilled/labelled/card.json
    deps:
      - distilled/training/model-best
      - distilled/metrics/dev.json
      - card.json
      - student.json
      - distilled/labelled/card.json
    outputs: [distilled/packages, distilled/packages_light]
