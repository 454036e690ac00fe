"""Recurring descriptions such as "the doctor", which fit only those who hold the post.

A scorer links them to whichever character is near. The whole text says who the doctor is: by a
title, as in "Dr. Hale", or outright, as in "Mr. Hale, the village doctor".
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from spacy.tokens import Token

from spacy_latentcoref.entities.chains import Chains
from spacy_latentcoref.entities.usage import Usage
from spacy_latentcoref.entities.vocabulary import Vocabulary, among
from spacy_latentcoref.languages import lexicon, roles
from spacy_latentcoref.languages.profile import DEFINITE, FEMININE, MASCULINE, NEUTER, PLURAL
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NOMINAL
from spacy_latentcoref.mentions.table import Mentions
from spacy_latentcoref.structures.arcs import DUMMY

# In sentences: how far back a description finds its holder, or its own last use.
_NEAR = 25
# Good enough to list the mentions together, but not to write a name by.
_MOVED = 0.5
_CLEAR = 2 / 3
_LONGEST_NAME = 4


def heed_posts(chains: Chains, mentions: Mentions, vocabulary: Vocabulary, recurring: int) -> None:
    """`mentions` has the cast's aliases and hinted genders."""
    table = mentions.table
    uses = _descriptions(mentions, vocabulary, 2 * recurring)
    if not uses:
        return
    alias = np.where(table["hinted_gender"] == NEUTER, 0, table["alias"]).tolist()
    stated = _stated_holders(mentions, alias, vocabulary)
    linked = _characters(chains, alias)
    holders = {
        post: _most_named(stated[post]) or _usual_holder(mentions, own, linked)
        for post, own in uses.items()
    }
    post_of = {j: post for post, own in uses.items() for j in own}
    sentence = table["sentence"].tolist()
    has_article = among(mentions.tokens.lower[table["start"]], vocabulary.articles).tolist()
    # For each mention, the character on the way to it; else the recurring description there.
    character, described = [0] * len(table), [""] * len(table)
    latest: dict[int | str, int] = {}
    for j, i in enumerate(chains.antecedent):
        known, earlier = (0, "") if i == DUMMY else (character[i], described[i])
        post = post_of.get(j, "")
        if post and not (known in holders[post] or (not known and earlier == post)):
            is_wrong = bool(known or earlier)
            if is_wrong or i == DUMMY:
                # "Her cousin" may be anyone's, so one remark does not settle it.
                is_known = stated[post].total() > (not has_article[j])
                own = holders[post] if is_known and len(holders[post]) == 1 else ()
                near = (latest.get(key, DUMMY) for key in (*own, post))
                i = next((k for k in near if k >= 0 and sentence[j] - sentence[k] <= _NEAR), DUMMY)
                chains.antecedent[j], chains.probability[j] = i, _MOVED
                known = 0 if i == DUMMY else character[i]
        elif alias[j] and not known and earlier and alias[j] not in holders[earlier]:
            chains.antecedent[j] = DUMMY
        character[j], described[j] = alias[j] or known, post or earlier
        latest[alias[j] or post] = j


def _descriptions(mentions: Mentions, vocabulary: Vocabulary, least: int) -> dict[str, list[int]]:
    table = mentions.table
    wanted = (table["type"] == NOMINAL) & (table["definiteness"] == DEFINITE)
    wanted &= (table["number"] < PLURAL) & (table["alias"] == 0) & (table["coordinated"] == 0)
    wanted &= mentions.lexicon.semantic_class[table["head_row"]] == lexicon.PERSON
    wanted &= ~np.isin(table["function"], (codes.PREDICATE, codes.APPOSITION))
    wanted &= ~among(table["head_word"], vocabulary.anyone)
    uses = defaultdict(list)
    for j in np.flatnonzero(wanted).tolist():
        uses[mentions.doc[int(table["head"][j])].lower_].append(j)
    return {post: own for post, own in uses.items() if len(own) >= least}


def _stated_holders(
    mentions: Mentions, alias: list[int], vocabulary: Vocabulary
) -> dict[str, Counter[int]]:
    stated: dict[str, Counter[int]] = defaultdict(Counter)
    for head, character in zip(mentions.table["head"].tolist(), alias, strict=True):
        for word in _said_of(mentions.doc[head]) if character else ():
            stated[vocabulary.full_titles.get(word, word)][character] += 1
    return stated


def _said_of(name: Token) -> Iterator[str]:
    """The words of its title, and the nouns that stand beside it or follow its "is"."""
    for token in reversed(name.doc[max(name.i - _LONGEST_NAME, 0) : name.i]):
        if not (token.text[0].isupper() or token.is_space):
            break
        yield token.lower_
    role = roles.role_of(name.dep_)
    if role == roles.APPOSITION:
        yield name.head.lower_
    if role in (roles.SUBJECT, roles.PREDICATE):
        other = roles.PREDICATE if role == roles.SUBJECT else roles.SUBJECT
        yield from (t.lower_ for t in name.head.children if roles.role_of(t.dep_) == other)
    if name.has_dep():
        yield from (t.lower_ for t in name.rights if roles.role_of(t.dep_) == roles.APPOSITION)


def _most_named(stated: Counter[int]) -> set[int]:
    """Without those whom a joke or a slip of the parser gives the title."""
    most = max(stated.values(), default=0)
    return {character for character, count in stated.items() if 4 * count >= most}


def _characters(chains: Chains, alias: list[int]) -> list[int]:
    """The character of each mention's entity, as its first mention by name."""
    roots = chains.roots()
    first = {roots[j]: j for j in reversed(range(len(alias))) if alias[j]}
    return [first.get(root, DUMMY) for root in roots]


def _usual_holder(mentions: Mentions, uses: list[int], linked: list[int]) -> set[int]:
    """Where the text does not say: the one whom most links choose, if the pronouns agree."""
    votes = Counter(linked[j] for j in uses if linked[j] != DUMMY)
    for name, count in votes.most_common(1):
        own = mentions.table[name]
        sexes = {int(own["hinted_gender"]), Usage(mentions).leaning(uses)}
        if count >= _CLEAR * votes.total() and sexes != {MASCULINE, FEMININE}:
            return {int(own["alias"])}
    return set()
