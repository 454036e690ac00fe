"""The German, Dutch and Norwegian weights, and the language-neutral ones.

Run everything from the project's root. `assets/` holds the corpora.

    LANG  corpus in assets/        pipeline
    de    gerdracor                de_core_news_md
    nl    openboek                 nl_core_news_md
    nb    narc                     nb_core_news_md
    xx    those three, and gum     those three, and en_core_web_sm
    fr    democrat (test only)     fr_core_news_md
    es    ancora (test only)       es_core_news_md

From a corpus to a pipeline that `spacy.load` opens, for de; nl and nb are alike:

    python -m scripts.languages prepare de assets corpus
    latentcoref train corpus/de/train training/de --dev corpus/de/dev.spacy \\
        --model de_core_news_md --config configs/languages/de.cfg
    python -m scripts.languages evaluate de corpus --pretrained training/de

`prepare` writes corpus/de/train/, dev.spacy and test.spacy, and keeps the parses that it finds
there. `evaluate` prints the baseline's score and the weights'; without --pretrained it takes the
packaged ones. For the language-neutral weights:

    python -m scripts.languages prepare xx assets corpus
    python -m scripts.languages train-neutral corpus training/xx
    python -m scripts.languages prepare fr assets corpus
    python -m scripts.languages evaluate fr corpus --pretrained training/xx

Training reads the packaged lexicon of de, nl and nb. To rebuild one, and to ship weights:

    python -m scripts.languages lexicon de spacy_latentcoref/weights/de/lexicon.npz
    python scripts/ship_weights.py training/de de

For the second paper's experiments on the corpus's own trees (de and nl):

    python -m scripts.languages prepare-trees de assets corpus

To start the profile of a new language from a parsed or tagged corpus:

    python -m scripts.languages induce-profile train.spacy profile.json
"""
