"""The experiments of the two papers, on any parsed corpus.

    python -m scripts.experiments COMMAND TRAIN DEV [TEST] [--output FOLDER]

TRAIN, DEV and TEST are what `latentcoref parse` wrote. Without TEST, only dev is scored. Each
command prints its tables and writes FOLDER/COMMAND.json (by default in `results`). All take
--lang (en); all but `coverage` take --seed (0); all but `resources` and `sources` take --trees:
auto (the corpus's own if it has them), corpus, dependency or benepar:MODEL.

Martschat and Strube (2015):

    variants TRAIN DEV [TEST]    Tables 1 to 4. --lambda 100, --epochs 5, --train-on-dev, and
                                 --exhaustive for all candidates and all pairs
    lambda TRAIN DEV             The check of λ. --values 0,10,30,100,300,1000, --epochs 5
    resources TRAIN              CPU time and peak memory of training. --config ranking_latent

Uryupina and Moschitti (2013), with --candidates phrases (the paper's NP nodes) or all:

    coverage TRAIN DEV           Table 1, always for both kinds of candidate
    representations TRAIN DEV    Table 3. --examples 20000, --unpruned 3000
    tune TRAIN DEV               Table 5
    end-to-end TRAIN DEV [TEST]  Tables 6 to 8. --tuned FOLDER/tune.json takes Table 5's choice
    simulation TRAIN DEV         Figure 3, also as FOLDER/simulation.png (needs matplotlib)

The package's own choices, with a repeatable --config (a name in configs/, or a path) and --epochs:

    detector TRAIN DEV [TEST]    With the detector and with all candidates (default, ranking_latent)
    sources TRAIN DEV [TEST]     With each tree source (ranking_latent). --benepar MODEL adds it

Everything but `resources` holds the corpus in memory. OntoGUM with GUM's own trees and
dependencies is made for each split by

    latentcoref parse assets/gum/coref/ontogum/conllu SPLIT.spacy --names NAMES --skip-defects
        --keep-annotations --trees assets/gum/const
"""
