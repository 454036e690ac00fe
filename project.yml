title: Coreference resolution for spaCy with latent structures
description: >-
  From corpora in assets/ to a pipeline that spacy.load opens. docs/training.md is the manual.

# To set one, note the dot: spacy project run train . --vars.variant ranking_latent
vars:
  language: en  # or de, nl, nb, xx (language-neutral); zh and ar need OntoNotes; weights takes zh, es, fr too
  corpus: auto  # for en: ontogum (auto), sample, litbank, ontonotes, ontogum-commercial, ontogum-trees
  variant: default  # a file in configs/, or the path of your own .cfg
  cost: auto  # the first paper's lambda; auto: as in the config
  epochs: auto  # auto: as in the config
  train_on_dev: false  # train on train plus dev
  seed: 0
  model: auto  # the spaCy pipeline that parses; auto: the language's usual one
  code: none  # a Python file that registers your own functions
  name: auto  # of the folder in training/; auto: CORPUS-VARIANT
  split: test  # what evaluate scores: dev or test
  version: 0.1.0  # of the package
  force: false  # redo steps that are up to date

  gum_trees: true  # the papers' experiments on ontogum use GUM's own trees and dependencies
  options: ""  # further options of an experiment or of the benchmark, as in "--values=30,100"
  pretrained: en  # the weights for finetune-litbank, benchmark, rules and calibrate
  documents: 10,80  # how many finetune-litbank trains on

  assets: assets  # the folder of the corpora
  ontonotes: assets/conll-2012
  ontonotes_trees: auto  # the shared task's predicted trees, or gold
  corpora: gum,litbank,litbank-splits,gap,bergsma-lin,gendered-words  # what fetch gets, or all
  host: https://github.com  # of the git repositories
  archives: https://codeload.github.com  # of their archives

  # These pass the variables to the steps. spaCy echoes them, so a step gets only those it uses.
  data: corpus=${vars.corpus} language=${vars.language}
  files: >-
    'assets=${vars.assets}' 'ontonotes=${vars.ontonotes}' ontonotes_trees=${vars.ontonotes_trees}
  trained: >-
    ${vars.data} 'variant=${vars.variant}' 'name=${vars.name}' 'code=${vars.code}'
  selection: >-
    corpus=${vars.corpus} language=${vars.language} 'variant=${vars.variant}' cost=${vars.cost}
    epochs=${vars.epochs} train_on_dev=${vars.train_on_dev} seed=${vars.seed}
    'model=${vars.model}' 'code=${vars.code}' 'name=${vars.name}' split=${vars.split}
    version=${vars.version} force=${vars.force} 'assets=${vars.assets}'
    'ontonotes=${vars.ontonotes}' ontonotes_trees=${vars.ontonotes_trees}
  measurement: >-
    gum_trees=${vars.gum_trees} 'options=${vars.options}' 'pretrained=${vars.pretrained}'
    'documents=${vars.documents}'

# Archives of pinned commits. The first step that needs one unpacks it and checks every file.
assets:
  - dest: ${vars.assets}/downloads/gum-72ce5ac.tar.gz
    url: ${vars.archives}/amir-zeldes/gum/tar.gz/72ce5ac14978a324c2fd18d49484e65292cbe316
    description: GUM with OntoGUM (annotations CC BY 4.0; the texts' licences vary by genre)
  - dest: ${vars.assets}/downloads/litbank-3e50db0.tar.gz
    url: ${vars.archives}/dbamman/litbank/tar.gz/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8
    description: LitBank, and its whole novels (CC BY 4.0)
  - dest: ${vars.assets}/downloads/lrec2020-coref-e30de53.tar.gz
    url: ${vars.archives}/dbamman/lrec2020-coref/tar.gz/e30de53743d36d1ea2c9e7292c69477fa332713c
    description: LitBank's ten folds
  - dest: ${vars.assets}/downloads/gap-coreference-83135f2.tar.gz
    url: ${vars.archives}/google-research-datasets/gap-coreference/tar.gz/83135f26025cdd705c04f77e940d0c9201116b80
    description: GAP (Apache 2.0; its texts are Wikipedia's, CC BY-SA)
  - dest: ${vars.assets}/downloads/baleen-e02e750.tar.gz
    url: ${vars.archives}/dstl/baleen/tar.gz/e02e750eeed1c820bed6d187b83c5e71c176b349
    description: Bergsma and Lin's gender and number counts, in Baleen (CC BY 3.0 Unported)
  - dest: ${vars.assets}/downloads/gendered_words-5a75616.tar.gz
    url: ${vars.archives}/ecmonsen/gendered_words/tar.gz/5a75616c917bed7f32415526bce7c781c2be5296
    description: The gender of English person nouns (CC BY 3.0 US; its WordNet content under the WordNet licence)
  - dest: ${vars.assets}/downloads/WordNet-3.0.tar.gz
    url: https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz
    description: WordNet 3.0 (WordNet licence)
  - dest: ${vars.assets}/downloads/corefBias-0bce984.tar.gz
    url: ${vars.archives}/uclanlp/corefBias/tar.gz/0bce984dd081bbc10b0622f326727a024c607895
    description: WinoBias (MIT)
    extra: true
  - dest: ${vars.assets}/downloads/NARC-2769503.tar.gz
    url: ${vars.archives}/ltgoslo/NARC/tar.gz/276950354ad2001b51a64e69f435f78d6644842a
    description: NARC, Norwegian (annotations CC0; the texts are outside it, and may not be republished)
    extra: true
  - dest: ${vars.assets}/downloads/gerdracor-coref-3e6f6bb.tar.gz
    url: ${vars.archives}/quadrama/gerdracor-coref/tar.gz/3e6f6bbbb5388de85ba2e2b125b8ceebbb45ffb5
    description: GerDraCor-Coref, German (CC0)
    extra: true
  - dest: ${vars.assets}/downloads/openboek-23f7969.tar.gz
    url: ${vars.archives}/andreasvc/openboek/tar.gz/23f79692e336e073792cdf870341643c71335f4c
    description: OpenBoek, Dutch (CC BY 4.0)
    extra: true
  - dest: ${vars.assets}/downloads/coreference_databases-e396e6f.tar.gz
    url: ${vars.archives}/boberle/coreference_databases/tar.gz/e396e6fe353ddd6c9039294c13f1e86231cb39b1
    description: Democrat, French (CC BY-SA 4.0)
    extra: true
  - dest: ${vars.assets}/downloads/givenness-hierarchy-ed2a743.tar.gz
    url: ${vars.archives}/acoli-repo/givenness-hierarchy/tar.gz/ed2a74325920b589ac681ebfe4d10c66262e3240
    description: AnCora in CorefUD, Spanish (CC BY 4.0)
    extra: true
  - dest: ${vars.assets}/downloads/qurananalysis-7faf65f.tar.gz
    url: ${vars.archives}/karimouda/qurananalysis/tar.gz/7faf65fdedc85d6bcb3f6d29d46786c2febcd5e4
    description: QurAna, Arabic (GPL, verbatim copies only)
    extra: true

workflows:
  train: [convert, parse, fit]
  all: [convert, parse, fit, evaluate, package]

# Each step keeps its own record of what is up to date: see scripts/project/running.py.
commands:
  - name: fetch
    help: Fetch the pinned corpora with git, which downloads only the files that are used
    script:
      - python -m scripts.project fetch 'assets=${vars.assets}' 'corpora=${vars.corpora}' 'host=${vars.host}'

  - name: verify
    help: Unpack what was downloaded, and check every corpus file against its checksum
    script:
      - python -m scripts.project verify 'assets=${vars.assets}'

  - name: convert
    help: Convert the corpus to spaCy Docs with gold clusters
    script:
      - python -m scripts.project convert ${vars.data} 'variant=${vars.variant}' 'model=${vars.model}' ${vars.files} force=${vars.force}

  - name: parse
    help: Parse the converted corpus, once
    script:
      - python -m scripts.project parse ${vars.data} 'model=${vars.model}' 'assets=${vars.assets}' force=${vars.force}

  - name: fit
    help: Train the resolver on the parsed corpus, and assemble a pipeline in training/
    script:
      - python -m scripts.project fit ${vars.trained} 'model=${vars.model}' cost=${vars.cost} epochs=${vars.epochs} seed=${vars.seed} train_on_dev=${vars.train_on_dev} force=${vars.force}

  - name: evaluate
    help: Score the trained pipeline, and write scores and predictions to metrics/
    script:
      - python -m scripts.project evaluate ${vars.trained} ${vars.files} split=${vars.split} train_on_dev=${vars.train_on_dev} force=${vars.force}

  - name: package
    help: Build a wheel of the trained pipeline in packages/
    script:
      - python -m scripts.project package ${vars.trained} version=${vars.version} force=${vars.force}

  - name: lexicon
    help: Compile gender and number counts, WordNet and word vectors into the package
    script:
      - python -m scripts.project lexicon 'assets=${vars.assets}' force=${vars.force}

  - name: parse-shipped
    help: Convert and parse the corpora of the packaged English weights
    script:
      - python -m scripts.project parse-shipped 'assets=${vars.assets}' force=${vars.force}

  - name: weights
    help: Rebuild a language's default weights, lexicon included
    script:
      - python -m scripts.project weights language=${vars.language} 'assets=${vars.assets}' force=${vars.force}

  - name: weights-fast
    help: Rebuild the English lexicon and the packaged weights en_fast
    script:
      - python -m scripts.project weights-fast 'assets=${vars.assets}' force=${vars.force}

  - name: weights-accurate
    help: Rebuild the packaged weights en_accurate
    script:
      - python -m scripts.project weights-accurate 'assets=${vars.assets}' force=${vars.force}

  - name: weights-multilingual
    help: Rebuild the packaged weights multilingual
    script:
      - python -m scripts.project weights-multilingual 'assets=${vars.assets}' force=${vars.force}

  - name: calibrate
    help: Fit the confidence and the threshold of packaged English weights again
    script:
      - python -m scripts.project calibrate 'assets=${vars.assets}' 'pretrained=${vars.pretrained}'

  - name: detector
    help: Score the packaged mention detector, and time its training
    script:
      - python -m scripts.project detector 'assets=${vars.assets}' split=${vars.split} force=${vars.force}

  - name: finetune-litbank
    help: Compare fine-tuning, training from nothing and no training on LitBank
    script:
      - python -m scripts.project finetune-litbank ${vars.selection} ${vars.measurement}

  - name: quotations
    help: Score quotation attribution on LitBank
    script:
      - python -m scripts.project quotations ${vars.selection} ${vars.measurement}

  - name: types
    help: Rebuild the English model of entity types, and score it on GUM and on business text
    script:
      - python -m scripts.project types 'assets=${vars.assets}' 'pretrained=${vars.pretrained}' split=${vars.split}

  - name: rules
    help: Score each rule on and off, and measure the precision of its links
    script:
      - python -m scripts.project rules 'assets=${vars.assets}' 'pretrained=${vars.pretrained}' force=${vars.force}

  - name: retrieval
    help: Measure how often search misses a sentence, raw and as a chunk with its context
    script:
      - python -m scripts.project retrieval ${vars.selection} ${vars.measurement}

  - name: collections
    help: Score the joining of entities across GUM's dev and test documents
    script:
      - python -m scripts.project collections ${vars.selection} ${vars.measurement}

  - name: benchmark
    help: Measure time and memory on OntoGUM and on a whole novel
    script:
      - python -m scripts.project benchmark ${vars.selection} ${vars.measurement}

  - name: variants
    help: Martschat and Strube, Tables 1 to 4, with significance marks
    script:
      - python -m scripts.project experiment experiment=variants ${vars.selection} ${vars.measurement}

  - name: lambda
    help: Martschat and Strube, the choice of lambda on dev
    script:
      - python -m scripts.project experiment experiment=lambda ${vars.selection} ${vars.measurement}

  - name: resources
    help: The time and memory of training latent ranking from parsed documents
    script:
      - python -m scripts.project experiment experiment=resources ${vars.selection} ${vars.measurement}

  - name: coverage
    help: Uryupina and Moschitti, Table 1
    script:
      - python -m scripts.project experiment experiment=coverage ${vars.selection} ${vars.measurement}

  - name: representations
    help: Uryupina and Moschitti, Table 3
    script:
      - python -m scripts.project experiment experiment=representations ${vars.selection} ${vars.measurement}

  - name: tune
    help: Uryupina and Moschitti, Table 5
    script:
      - python -m scripts.project experiment experiment=tune ${vars.selection} ${vars.measurement}

  - name: end-to-end
    help: Uryupina and Moschitti, Tables 6 to 8, with the choices of tune if that has run
    script:
      - python -m scripts.project experiment experiment=end-to-end ${vars.selection} ${vars.measurement}

  - name: end-to-end-chinese
    help: Uryupina and Moschitti, Tables 6 and 7, on model-labelled Chinese passages
    script:
      - python -m scripts.project end-to-end-chinese 'assets=${vars.assets}' seed=${vars.seed} 'options=${vars.options}'

  - name: simulation
    help: Uryupina and Moschitti, Figure 3
    script:
      - python -m scripts.project experiment experiment=simulation ${vars.selection} ${vars.measurement}

  - name: detector-gain
    help: The end-to-end score with the mention detector and without it
    script:
      - python -m scripts.project experiment experiment=detector ${vars.selection} ${vars.measurement}

  - name: tree-sources
    help: The end-to-end score with each source of trees
    script:
      - python -m scripts.project experiment experiment=sources ${vars.selection} ${vars.measurement}
