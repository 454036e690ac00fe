"""Finds the training text that a case nearly repeats, whatever their names and genders."""

import re
from collections import defaultdict

import srsly

from scripts import expand_sample
from scripts.labelling.written import WRITTEN, read_written

_WORD = re.compile(r"\w+")
_SENTENCE_END = re.compile(r"(?<!\bMr\.)(?<!\bMs\.)(?<!\bDr\.)(?<!\bMrs\.)(?<=[.!?])\W*\s|\n\s*\n")
# Two trigrams are no more than a common phrase, such as "NAME lost his".
_BEYOND_CHANCE = 3
_NAME = "<name>"
_TITLES = "mr mrs ms miss".split()
_PRONOUNS = "he him his himself she her hers herself".split()


def training_texts():
    """Each English training text of our own, by its id. Two copies have both genders."""
    splits = expand_sample.build(expand_sample.SAMPLE, copies=2)
    records = [record for split in splits.values() for record in split]
    records += [record for path in sorted(WRITTEN.rglob("*.txt")) for record in read_written(path)]
    return {record["id"]: record["text"] for record in records}


class TrainingIndex:
    def __init__(self, texts):
        words = {word for text in texts.values() for word in _WORD.findall(text)}
        self.common = set(filter(str.islower, words))
        lists = srsly.read_yaml(expand_sample.SAMPLE / "names.yml")
        listed = " ".join(
            lists[kind] for kind in ("masculine", "feminine", "ambiguous", "surnames")
        )
        sources = " ".join(expand_sample.read_sources(expand_sample.SAMPLE).values()).lower()
        self.neutral = (
            {feminine: word for _, word, feminine in expand_sample.GENDERED.findall(sources)}
            | dict.fromkeys([*listed.lower().split(), *_TITLES], _NAME)
            | dict.fromkeys(_PRONOUNS, "he")
        )
        self.places = defaultdict(list)
        for name, text in texts.items():
            for number, trigrams in enumerate(self.sentences(text)):
                for trigram in trigrams:
                    self.places[trigram].append((name, number))

    def sentences(self, text):
        """The word trigrams of each sentence, with one word for any name and any gender."""
        found = []
        for sentence in _SENTENCE_END.split(text):
            words = ["<start>"]
            for word in map(self.neutralise, _WORD.findall(sentence)):
                if word != _NAME or words[-1] != _NAME:
                    words.append(word)
            found.append(set(zip(words, words[1:], words[2:], strict=False)))
        return found

    def neutralise(self, word):
        lower = word.lower()
        is_name = word.istitle() and lower not in self.common and word != "I"
        return self.neutral.get(lower, _NAME if is_name else lower)

    def near_copies(self, case):
        """The texts with half of the case's trigrams in as many sentences in a row as it has."""
        sentences = self.sentences(case)
        own = set().union(*sentences)
        in_run = defaultdict(set)
        for trigram in own:
            for name, number in self.places.get(trigram, []):
                for back in range(len(sentences)):
                    in_run[name, number - back].add(trigram)
        least = max(len(own) / 2, _BEYOND_CHANCE)
        return {name for (name, _), found in in_run.items() if len(found) >= least}
