"""No English word stands in the package's code outside `languages/en/`."""

import ast
import re
from pathlib import Path

import pytest

import spacy_latentcoref
from spacy_latentcoref.languages.en import words

PACKAGE = Path(spacy_latentcoref.__file__).parent
FUNCTION_WORDS = (
    words.LEXICON.pronouns
    | words.DETERMINERS
    | words.PREPOSITIONS - {"before", "after"}  # These are keys of data.
    | words.CONJUNCTIONS
    | words.AUXILIARIES
    | {"be", "mr", "mrs", "'s"}
)
LATIN = {"et", "al"}
TOKEN_TEXTS = {"lower_", "lemma_", "norm_", "orth_"}
# These name Python's operators, and kinds of link in stored weights.
NO_WORDS = {"util/loops/plain.py", "model/scorers/reliability.py"}


def is_string(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def is_list(parts):
    return sum(part in FUNCTION_WORDS for part in parts) >= max(2, 0.7 * len(parts))


def word_lists(code):
    """Words that a token is compared with, and lists that are mostly of function words."""
    tree = ast.parse(code)
    messages = (node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr | ast.Raise))
    skipped = {part for message in messages for part in ast.walk(message)}
    for node in set(ast.walk(tree)) - skipped:
        if not isinstance(node, ast.expr):
            continue
        strings = [part.value for part in ast.walk(node) if is_string(part)]
        if isinstance(node, ast.Compare) and getattr(node.left, "attr", "") in TOKEN_TEXTS:
            yield from (
                word for word in strings if re.search("[a-z]{2}", word) and word not in LATIN
            )
        elif isinstance(node, ast.Compare) and getattr(node.left, "attr", "") == "text":
            yield from (word for word in strings if word.lower() in FUNCTION_WORDS)
        elif isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("symbol", "symbols"):
            yield from (word for word in strings if word in FUNCTION_WORDS)
        elif isinstance(node, ast.Tuple | ast.Set | ast.List) and is_list(strings):
            yield " ".join(strings)
        elif is_string(node) and node.value.islower() and is_list(re.split(r"\s+|\|", node.value)):
            yield node.value


@pytest.mark.parametrize(
    "code",
    [
        'token.lower_ == "thanks"',
        'token.text == "I"',
        'symbol("the")',
        'PRONOUNS = ("he", "she")',
        '"what who which".split()',
        're.compile("this|that")',
    ],
)
def test_the_search_finds_words(code):
    assert list(word_lists(code))


def test_no_english_word_stands_outside_its_folder():
    found = {
        name: lists
        for path in PACKAGE.rglob("*.py")
        if (name := path.relative_to(PACKAGE).as_posix()) not in NO_WORDS
        and not re.match(r"languages/\w+/", name)
        and (lists := sorted(word_lists(path.read_text("utf-8"))))
    }
    assert found == {}
