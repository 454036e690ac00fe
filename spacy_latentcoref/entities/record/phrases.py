"""Cuts a mention down to the words that name its entity.

Parsers stumble on rare names, so punctuation, capitals and function words decide first, and
tags, entities and the parse refine that where a Doc has them.
"""

import re
from itertools import takewhile

from spacy.tokens import Token

from spacy_latentcoref.entities.record.clusters import Mention
from spacy_latentcoref.entities.record.edges import mend, trim
from spacy_latentcoref.entities.record.heads import BREAKS, is_acronym, is_capitalised
from spacy_latentcoref.entities.record.proper import ProperNames
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import is_listed, is_subject, is_word, joins_words, role
from spacy_latentcoref.languages.grammar import Phrase
from spacy_latentcoref.languages.profile import get_profile
from spacy_latentcoref.text.facts import DocFacts

# A phrase keeps what follows its head up to this many tokens.
_SHORT = 8
_LONGEST = 24
_CLAUSES = (roles.RELATIVE_CLAUSE, roles.COMPLEMENT_CLAUSE, roles.ADVERBIAL_CLAUSE)
_PERSONS = ("PERSON", "PER")
# "C#", "sys.path", "loadImage", "Form1"
IDENTIFIER = re.compile(r"[^\W\d][#+]|[a-z][A-Z]|[^\W\d]{2}[_./:]\w|[^\W\d]\d")


class Phrases:
    def __init__(self, source: DocFacts) -> None:
        self._source, self._words = source, source.grammar.lexicon
        self._names = ProperNames(source)
        self._nameless = self._words.pronouns | self._words.coordinators
        self._adjectives_follow = get_profile(source.doc.lang_).adjectives_follow

    def of(self, mention: Mention, person: bool) -> Phrase | None:
        """`person`: "he" or "she" refers to it."""
        if person not in mention.phrases:
            phrase = self._as_it_is(mention) or self._cut(mention, person)
            mention.phrases[person] = phrase and self._with_adjectives(phrase)
        return mention.phrases[person]

    def as_owner(self, phrase: Phrase) -> Phrase:
        """Up to its head, for "the manager of the hotel's car" is the hotel's."""
        if phrase.proper or phrase.coordinated or phrase.head.pos_ != "NOUN":
            return phrase
        after = (t for t in phrase.tokens if t.i > phrase.head.i and not joins_words(t))
        end = next(filter(self._is_preposition, after), None)
        return phrase._replace(tokens=phrase.tokens[: phrase.tokens.index(end)]) if end else phrase

    def _with_adjectives(self, phrase: Phrase) -> Phrase:
        """Those that the parse puts after its head, where a mention stops short of them."""
        head, last = phrase.head, phrase.tokens[-1]
        if phrase.proper or not self._adjectives_follow:
            return phrase
        after = head.doc[last.i + 1 :]
        own = takewhile(lambda t: t.head == head and role(t) == roles.ADJECTIVE, after)
        return phrase._replace(tokens=[*phrase.tokens, *own])

    def _as_it_is(self, mention: Mention) -> Phrase | None:
        """Most mentions are like "the old mill" or "Ida Lund", and need no work."""
        span, head, names = mention.span, mention.head, self._names
        doc, start, end, named = span.doc, span.start, span.end, mention.type == "name"
        if mention.is_described and not self._source.parsed:
            return Phrase([token for token in span if not token.is_space] or [head], head, named)
        if head.i != end - 1 or end - start > _SHORT or end == len(doc):
            return None
        tokens, before, after = list(span), doc[start - 1], doc[end]
        if not all(token.is_alpha for token in tokens) or "-" in (before.text, after.text):
            return None
        if after.tag_ in ("VBG", "NN") or self._source.is_literal(head):
            return None
        words = [token.lower_ for token in tokens]
        if named:
            is_plain = all(token.pos_ == "PROPN" and token.is_title for token in tokens)
            is_plain &= not (before.is_space or before.pos_ in ("PROPN", "X") or before.is_title)
            is_whole = len(tokens) == 1 or (tokens[0].ent_iob_, head.ent_iob_) == ("B", "I")
            is_plain &= (
                is_whole
                and names.known.all_words.isdisjoint(words)
                and words[0] not in names.function_words
            )
        else:
            is_plain = head.is_lower and head.pos_ == "NOUN" and not self._ends_in_verb(tokens)
            is_plain &= names.function_words.isdisjoint(words[len(words) > 1 :])
        return Phrase(tokens, head, named) if is_plain else None

    def _cut(self, mention: Mention, person: bool) -> Phrase | None:
        source, words, names = self._source, self._words, self._names
        tokens, head = mend(mention.span, mention.head, person, words)
        named = mention.type == "name" and (head == mention.head or not head.is_lower)
        if all(is_listed(t, self._nameless) and not is_acronym(t, source) for t in tokens):
            return None
        tokens = names.with_title(tokens) if named and person else tokens
        if names.is_no_name(tokens[:3]) and len(tokens) <= 3 and not head.is_digit:
            return None
        # In "run `make` to build it" the code is no thing that is spoken of, as a subject would be.
        if len(tokens) == 1 and source.is_literal(head) and not is_subject(head):
            return None
        if self._ends_in_verb(tokens):
            tokens, named = tokens[:-1], True
            head = head if head in tokens else tokens[-1]
        if self._is_title_of_work(tokens):
            return Phrase(tokens, head, True, any(t.lower_ in words.coordinators for t in tokens))
        if tokens[0].lower_ in words.determiners and not is_capitalised(head):
            named = False  # taggers take "the van" for a name
        is_personal = person or mention.cluster.is_one_person
        if not person and (conjuncts := self._coordination(tokens, head)):
            return Phrase(conjuncts, head, proper=named, coordinated=True)
        own = self._named_word(
            tokens, head, person, named or self._looks_named(tokens, head, person)
        )
        if own is not None and (name := names.around(tokens, own, is_personal)):
            return names.tidied(name, own, is_personal)
        kept = self._noun_phrase(tokens, head)
        is_identifier = not any(token.whitespace_ for token in kept[:-1]) and IDENTIFIER.search(
            "".join(token.text for token in kept)
        )
        return Phrase(kept, head, bool(is_identifier)) if 0 < len(kept) <= _LONGEST else None

    def _ends_in_verb(self, tokens: list[Token]) -> bool:
        """As in "Tom rang", which a tagger may take for one noun phrase."""
        source, words, (*name, last) = self._source, self._words, tokens
        if not name or any(token.pos_ != "PROPN" for token in name) or not words.past_tenses:
            return False
        if last.lower_ not in words.past_tenses and not (last.lower_[4:].endswith("ed")):
            return False
        if source.shouts(last):
            # Capitals hide the difference between "ANN ROSE CAME" and "ANN SAID SHE CAME".
            following = next(source.after(last), last)
            goes_on = following.lower_ in words.pronouns | words.determiners | words.relatives
            is_clause = goes_on and source.opens_sentence(name[0])
            return is_clause or last.pos_ == "VERB" or role(last) == roles.ROOT
        return last.is_lower and all(token.is_title for token in name)

    def _is_title_of_work(self, tokens: list[Token]) -> bool:
        """As in "I read A Room with a View", whose article is part of the name."""
        first, source = tokens[0], self._source
        if not (first.is_title and first.lower_ in self._words.determiners):
            return False
        in_title_case = all(t.is_title or t.text in self._names.function_words for t in tokens)
        follows_word = next(filter(is_word, source.before(first)), first).is_alpha
        is_inside = follows_word and not source.opens_sentence(first)
        return 1 < len(tokens) <= _SHORT and in_title_case and is_inside

    def _looks_named(self, tokens: list[Token], head: Token, person: bool) -> bool:
        """Whether a head that was not tagged as a name is one all the same."""
        source, first = self._source, tokens[0].lower_
        if not (is_capitalised(head) and self._words.determiners) or source.shouts(head):
            return False
        if first in self._words.determiners or first in self._words.pronouns:
            return False
        if head.pos_ == "NUM" or head.ent_type_ == "CARDINAL":
            return False  # "One of the twins", "Dozens of fans"
        return person or bool(head.ent_type) or not source.opens_sentence(head)

    def _named_word(
        self, tokens: list[Token], head: Token, person: bool, is_named: bool
    ) -> Token | None:
        """The head, or the name in "her brother Tom", "the mayor, Ana" or "a dog called Rex"."""
        known = self._names.known
        # "The Chief Operating Officer, Ana Ruiz" has capitals, but the name is hers.
        if is_named and not (known.title(head.text) or head.lower_ in known.greetings):
            return head
        later = tokens[tokens.index(head) + 1 :]
        for before, token in zip([head, *later], later, strict=False):
            if token.pos_ != "PROPN":
                continue
            if before.lower_ in known.naming_verbs and before.head == head and not token.conjuncts:
                return token
            is_apposed = role(token) == roles.APPOSITION and token.head in (head, *head.conjuncts)
            if is_apposed or (head.lower_ in known.greetings and is_named):
                if token.ent_type_ in _PERSONS or (person and token.ent_type_ != "GPE"):
                    return token
                if not is_named and token.ent_type and token.left_edge.i - head.i in (1, 2):
                    return token
        return head if is_named else None

    def _coordination(self, tokens: list[Token], head: Token) -> list[Token]:
        """All conjuncts of "Ines, Pavel and their son", or nothing if the mention is not a list."""
        words, start = self._words, 1 if head == tokens[-1] else tokens.index(head) + 1
        for i in range(start, len(tokens) - 1):
            token = tokens[i]
            if joins_words(token):
                continue
            if token.lower_ in words.coordinators or token.pos_ == "CCONJ":
                rest, first = tokens[i + 1 :], tokens[:i]
                last = next((word for word in rest if role(word) == roles.CONJUNCT), rest[0])
                is_clause = last.pos_ in ("VERB", "AUX") and last != rest[-1]
                if is_clause or (token.i < head.i and head.pos_ != "PROPN"):
                    return []
                # "Ada, 42, and Bo"
                has_age = i > 3 and first[-2].is_digit and first[-3].text == first[-1].text == ","
                kept = self._noun_phrase(rest, last)
                listed = [*(first[:-3] if has_age else first), token, *kept]
                return listed if kept and len(listed) <= _LONGEST else []
            is_apposed = role(token) == roles.APPOSITION and (head.pos_, token.pos_) == (
                "PROPN",
                "NOUN",
            )
            if (
                token.lower_ in words.relatives
                or token.pos_ == "VERB"
                or (is_apposed and not head.conjuncts)
            ):
                return []
            if self._is_preposition(token) and not any(t in tokens for t in head.conjuncts):
                return []
        return []

    def _noun_phrase(self, tokens: list[Token], head: Token) -> list[Token]:
        """Up to the first clause or break after the head, and shorter still if that is long."""
        words, first = self._words, tokens.index(head) + 1
        clauses = {token.left_edge.i for token in tokens[first:] if role(token) in _CLAUSES}
        ends = []
        for i, token in enumerate(tokens[first:], first):
            if joins_words(token):
                continue
            is_verb = token.pos_ in ("VERB", "AUX") and role(token) != roles.ADJECTIVE
            if (
                is_verb
                or token.text in BREAKS
                or token.lower_ in words.relatives
                or token.i in clauses
            ):
                ends.append(i)
                break
            if self._is_preposition(token):
                ends.append(i)
                if i > first and tokens[i - 1].pos_ in ("ADV", "ADJ"):  # "such as", "instead of"
                    break
        else:
            ends.append(len(tokens))
        # A phrase that ends in "for you" or "on the" has said too much, or too little. But a cut
        # would turn "data about you" into all data, and "people who smoke" into all people.
        is_bare = tokens[0].lower_ not in self._names.function_words and not tokens[0].like_num
        fitting = [end for end in ends[1:] if end <= _SHORT] or ends[1:2] * is_bare
        whole = [
            end
            for end in fitting
            if self._can_end(tokens[end - 1]) or (is_bare and tokens[end - 1].tag_ == "PRP")
        ]
        end = max(whole, default=ends[0])
        while not whole and end > first and not self._can_end(tokens[end - 1]):
            end -= 1
        is_bare &= head.tag_ == "NNS" and all(t.pos_ in ("NOUN", "ADJ") for t in tokens[:end])
        if is_bare and end < len(tokens) and tokens[end].lower_ in words.relatives:
            return []
        return trim(tokens[:end], words)

    def _is_preposition(self, token: Token) -> bool:
        return token.lower_ in self._words.prepositions or token.pos_ == "ADP"

    def _can_end(self, token: Token) -> bool:
        is_function_word = token.lower_ in self._names.function_words and not token.is_upper
        is_function_word |= token.pos_ in ("ADP", "CCONJ", "ADV", "DET", "PRON")
        is_function_word |= token.pos_ == "ADJ" and token.i > 0 and token.nbor(-1).pos_ != "DET"
        return not is_function_word or joins_words(token) or token.text in self._words.floating
