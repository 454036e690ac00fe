"""Universal parts of speech and features from treebank tags, for Docs that have only the tags.

Covers the Penn English, Chinese and Arabic treebanks (short and morphological tags), STTS and
Alpino, and Universal Dependencies' own tags. A tag that is in none of them is X.
"""

import re
from functools import cache

from spacy.parts_of_speech import IDS

_TAGS = {
    "NOUN": "NN NNS NT DTNN DTNNS NOUN_QUANT NOUN_NUM N",
    "PROPN": "NNP NNPS NR NE DTNNP DTNNPS NOUN_PROP SPEC",
    "PRON": "PRP PRP$ WP WP$ EX PN PPER PRF PPOSAT PPOSS PDS PIS PRELS PWS VNW",
    "DET": "DT PDT WDT ART PDAT PIAT LID",
    "NUM": "CD OD CARD TW",
    "ADJ": "JJ JJR JJS DTJJ DTJJR ADJA ADJD",
    "ADP": "IN TO P LC PREP APPR APPRART APPO VZ",
    "ADV": "RB RBR RBS WRB AD BW",
    "AUX": "MD VC VAFIN VAINF VAPP VMFIN VMINF",
    "VERB": "VB VBD VBG VBN VBP VBZ VV VA VE PV IV CV VVFIN VVINF VVPP VVIMP VVIZU WW",
    "CCONJ": "CC CONJ KON VG",
    "SCONJ": "CS SUB_CONJ KOUS KOUI",
    "PART": "POS RP DEG DEC DEV DER AS SP M",
    "PUNCT": ". , : `` '' -LRB- -RRB- HYPH PU PUNC LET $. $, $(",
}
_POS = {name: name for name in IDS} | {
    tag: pos for pos, tags in _TAGS.items() for tag in tags.split()
}
POSSESSIVE_TAG = re.compile(r"PRP\$|WP\$|PPOSAT|POSS_PRON")
# The Arabic treebank's person, gender and number: PRON_3FS, NSUFF_MASC_DU.
_ARABIC_PRONOUN = re.compile(r"PRON_([123]?)([MF]?)([SDP]?)$")
_LETTERS = {"M": "Gender=Masc", "F": "Gender=Fem"}
_LETTERS |= {"S": "Number=Sing", "D": "Number=Dual", "P": "Number=Plur"}
_MARKS = {
    "Definite=Def": r"^DET\+|^DTNN",
    "Gender=Fem": r"NSUFF_FEM",
    "Gender=Masc": r"NSUFF_MASC",
    "Number=Dual": r"NSUFF_\w+_DU",
    "Number=Plur": r"NSUFF_\w+_PL|^(DT)?NNP?S$",
    "Number=Sing": r"NSUFF_\w+_SG|^(DT)?NNP?$",
}


@cache
def pos_of(tag: str) -> int:
    """One of `spacy.symbols.NOUN` and its kin."""
    parts = [tag, *re.split(r"[+\[(|:#.]", tag.removeprefix("DET+"))]
    if re.match(r"(\w+_)?PRON(_|$)|[PIC]VSUFF_DO", parts[1]):
        return int(IDS["PRON"])
    return int(IDS[next((_POS[part] for part in parts if part and part in _POS), "X")])


@cache
def features_of(tag: str) -> str:
    """The morphology that a tag spells out, in the notation of Universal Dependencies."""
    features = [name for name, pattern in _MARKS.items() if re.search(pattern, tag)]
    if pronoun := _ARABIC_PRONOUN.search(tag):
        person, *letters = pronoun.groups()
        features += [_LETTERS[letter] for letter in letters if letter]
        features += [f"Person={person}"] if person else []
    return "|".join(sorted(features))
