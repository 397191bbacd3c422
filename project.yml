title: "spacy-discourse"
description: "Trains, evaluates and packages en_discourse. See docs/training.md."

vars:
  # The public corpora. Name another folder to use a local copy and download nothing.
  assets: "assets"
  # A folder of JSONL files to learn from beside them.
  labels: "assets/sample"
  output: "output"
  pipeline: "pipelines/en_discourse"
  results: "docs/results.md"
  small_pipeline: "pipelines/en_discourse_sm"
  small_results: "docs/results-sm.md"
  gpu_id: -1

# Archives, because git assets cannot name a commit. `check-assets` unpacks and checks them.
assets:
  - dest: "assets/downloads/tempeval3.zip"
    url: "https://codeload.github.com/qiangning/StructTempRel-EMNLP17/zip/d6518a5a79d940d749c95ee5b72830714b132238"
    description: "TimeBank, AQUAINT, Platinum and TimeBank-Dense"
  - dest: "assets/downloads/matres.zip"
    url: "https://codeload.github.com/qiangning/MATRES/zip/ccac302b546401a1e55f2bd6097913083b5cd8d6"
    description: "MATRES"
  - dest: "assets/downloads/tddiscourse.zip"
    url: "https://codeload.github.com/aakanksha19/TDDiscourse/zip/f593085388ccff29e752f45f48a5dd618a6d0fbd"
    description: "TDDiscourse"
  - dest: "assets/downloads/gumbridge.zip"
    url: "https://codeload.github.com/lauren-lizzy-levine/gumbridge/zip/bfe271bcb554aaa924c697779f2735dc16151554"
    description: "GUMBridge"
  - dest: "assets/downloads/gum.zip"
    url: "https://codeload.github.com/amir-zeldes/gum/zip/72ce5ac14978a324c2fd18d49484e65292cbe316"
    description: "GUM"
  - dest: "assets/downloads/wordnet.zip"
    url: "https://raw.githubusercontent.com/nltk/nltk_data/550b6625bcef1f2abff2ff770a5a0d272c9c6b2a/packages/corpora/wordnet.zip"
    description: "WordNet 3.0, as NLTK publishes it"

workflows:
  train: [check-assets, prepare, embed, train-syntax, train-discourse, assemble]
  small: [distil, train-small, assemble-small, evaluate-small]
  all: [check-assets, prepare, embed, train-syntax, train-discourse, assemble, evaluate, package]

commands:
  - name: check-assets
    help: "Unpack the downloads and check every file against the manifest"
    script:
      - &check "python -m spacy_discourse check-assets '${vars.assets}'"

  - name: prepare
    help: "Convert the corpora to JSONL, and split them"
    script:
      - &prepare "python -m spacy_discourse prepare '${vars.output}/corpus' --assets '${vars.assets}' --labels '${vars.labels}'"

  - name: embed
    help: "Embed WordNet by random walks"
    script:
      - "python -m spacy_discourse embed '${vars.assets}/nltk_data/corpora/wordnet' '${vars.output}/wordnet.npz'"
    deps: ["assets/manifest.json"]
    outputs: ["${vars.output}/wordnet.npz"]

  - name: train-syntax
    help: "Train the tagger, lemmatizer and parser"
    script:
      - >-
        python -m spacy_discourse train configs/syntax.cfg '${vars.output}/syntax'
        --paths.train '${vars.output}/corpus/train' --paths.dev '${vars.output}/corpus/dev'
        --gpu-id ${vars.gpu_id}
    deps: ["configs/syntax.cfg", "${vars.output}/corpus/train/gum.jsonl"]
    outputs: ["${vars.output}/syntax"]

  - name: train-discourse
    help: "Train the adapters and the four heads"
    script:
      - >-
        python -m spacy_discourse train configs/discourse.cfg '${vars.output}/discourse'
        --paths.train '${vars.output}/corpus/train' --paths.dev '${vars.output}/corpus/dev'
        --paths.syntax '${vars.output}/syntax' --paths.table '${vars.output}/wordnet.npz'
        --gpu-id ${vars.gpu_id}
    deps:
      - "configs/discourse.cfg"
      - "${vars.output}/corpus/train"
      - "${vars.output}/syntax"
      - "${vars.output}/wordnet.npz"
    outputs: ["${vars.output}/discourse"]

  - name: assemble
    help: "Put the trained weights in the installable pipeline"
    script:
      - "python -m spacy_discourse assemble '${vars.output}/discourse' '${vars.pipeline}'"
    deps: ["${vars.output}/discourse"]

  - name: evaluate
    help: "Score the pipeline on the test sets, and write the results to the docs"
    script:
      - *check
      - *prepare
      - "python -m spacy_discourse evaluate '${vars.pipeline}' '${vars.output}/corpus' --output '${vars.results}'"

  - name: distil
    help: "Have the trained pipeline label the layers that each training text lacks"
    script:
      - "python -m spacy_discourse distil '${vars.pipeline}' '${vars.output}/corpus/train' '${vars.output}/distilled'"
    deps: ["${vars.output}/corpus/train", "${vars.pipeline}/transformer"]
    outputs: ["${vars.output}/distilled"]

  - name: train-small
    help: "Train the small pipeline on those labels"
    script:
      - >-
        python -m spacy_discourse train configs/discourse_sm.cfg '${vars.output}/discourse_sm'
        --paths.train '${vars.output}/distilled' --paths.dev '${vars.output}/corpus/dev'
        --paths.syntax '${vars.output}/syntax' --paths.table '${vars.output}/wordnet.npz'
        --gpu-id ${vars.gpu_id}
    deps: ["configs/discourse_sm.cfg", "${vars.output}/distilled"]
    outputs: ["${vars.output}/discourse_sm"]

  - name: assemble-small
    help: "Put its weights in the installable pipeline"
    script:
      - "python -m spacy_discourse assemble '${vars.output}/discourse_sm' '${vars.small_pipeline}' --name discourse_sm"
    deps: ["${vars.output}/discourse_sm"]

  - name: evaluate-small
    help: "Score it on the test sets"
    script:
      - "python -m spacy_discourse evaluate '${vars.small_pipeline}' '${vars.output}/corpus' --output '${vars.small_results}'"

  - name: package
    help: "Build wheels of the library and of the pipeline with its backbone, for machines with no network"
    script:
      - "python -m spacy_discourse package '${vars.pipeline}' '${vars.output}/dist'"
      - "python -m build --wheel --outdir '${vars.output}/dist' ."

  - name: demo
    help: "Run the same steps on the sample corpus, in a few minutes"
    script:
      - >-
        python -m spacy_discourse prepare '${vars.output}/demo/corpus'
        --labels assets/sample --labels assets/sample/trees.conllu
      - "python -m spacy_discourse embed assets/sample/lexicon.xml '${vars.output}/demo/lexicon.npz' --rounds 200"
      - >-
        python -m spacy_discourse train configs/syntax.cfg '${vars.output}/demo/syntax'
        --paths.train '${vars.output}/demo/corpus/train' --paths.dev '${vars.output}/demo/corpus/dev'
        --training.batcher.size 100
      - >-
        python -m spacy_discourse train configs/discourse.cfg '${vars.output}/demo/discourse'
        --paths.train '${vars.output}/demo/corpus/train' --paths.dev '${vars.output}/demo/corpus/dev'
        --paths.syntax '${vars.output}/demo/syntax' --paths.table '${vars.output}/demo/lexicon.npz'
        --components.transformer.model.frozen_layers 11 --training.batcher.size 100 --training.max_epochs 4
      - "python -m spacy_discourse assemble '${vars.output}/demo/discourse' '${vars.output}/demo/pipeline'"
      - >-
        python -m spacy_discourse evaluate '${vars.output}/demo/pipeline' '${vars.output}/demo/corpus'
        --output '${vars.output}/demo/results.md'
      - "python -m spacy_discourse package '${vars.output}/demo/pipeline' '${vars.output}/demo/dist'"
      - "python -m spacy_discourse annotate assets/sample/story.txt --pipeline '${vars.output}/demo/pipeline'"
