"""What reading and scoring corpora must know of the words of a language."""

import re
from functools import cache

from spacy_latentcoref.languages.loader import data_of


@cache
def word_pattern(lang: str, name: str) -> re.Pattern[str]:
    """A pattern from the language's `corpora.json`. It matches nothing if there is none."""
    known = data_of(lang, "corpora") if lang.isalpha() else {}
    return re.compile(known.get(name, "(?!)"), re.IGNORECASE)
