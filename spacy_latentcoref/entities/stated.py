"""Names that the text itself gives to an entity: `Harwick Ltd (the "Landlord")`, "also known as",
and the nickname in `Theodore "Teddy" Lisle`."""

from collections import defaultdict
from collections.abc import Iterator

from spacy.symbols import ADJ, NOUN, NUM, PROPN

from spacy_latentcoref.entities.evidence import Evidence, among, where
from spacy_latentcoref.entities.spellings import name_of, written_names
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.names import LONGEST_NAME, name_words
from spacy_latentcoref.languages.profile import DEFINITE, INDEFINITE, QUANTIFIED, get_profile
from spacy_latentcoref.mentions import codes
from spacy_latentcoref.mentions.properties import NAME, PRONOUN
from spacy_latentcoref.structures.arcs import DUMMY

Words = tuple[str, ...]
# The mention that it is about, or DUMMY; that mention's own name; and the tokens of the new one.
Statement = tuple[int, Words, range]
_OPENING, _CLOSING = frozenset("\"“„«‘'") | {"``"}, frozenset("\"”“»’'") | {"''"}
_MARKS = frozenset("(,–—") | {"--"}
_PLACES = (codes.POLITY, codes.PLACE, codes.TIME)
_LONGEST_CUE = 8
# How far a description may run between an entity's head and its other name.
_REACH = 40


def stated_alias(text: Evidence) -> Iterator[list[int]]:
    """For each statement: the mention that it is about, and all that use either name."""
    stated: dict[Words, list[Statement]] = defaultdict(list)
    for statement in (*_nicknames(text), *_definitions(text)):
        stated[_words(text, statement[2])].append(statement)
    hosts: dict[Words, int] = {}
    for term, statements in stated.items():
        used = _mentions_of(text, term)
        places = text.table["head"][used]
        # A term that is defined again means the new entity from there on.
        limits = [tokens.start for *_, tokens in statements[1:]] + [len(text.tokens)]
        for (host, name, tokens), limit in zip(statements, limits, strict=True):
            low, after, high = places.searchsorted((tokens.start, tokens.stop, limit))
            group = used[after:high] + (used[:low] if len(statements) == 1 else [])
            if group and host != DUMMY:
                is_new = text.table["type"][host] == NAME and hosts.setdefault(name, host) == host
                group += [
                    host,
                    hosts.get(name, host),
                    *(_mentions_of(text, name) if is_new else ()),
                ]
            if group:
                yield group


def _nicknames(text: Evidence) -> Iterator[Statement]:
    for i in where(among(text.tokens.lower, _OPENING | {"("})):
        is_enclosed = text[i + 2] in ({")"} if text[i] == "(" else _CLOSING)
        names = text[i - 1], text[i + 1], text[i + 3]
        if is_enclosed and all(word.istitle() and word.isalpha() for word in names):
            hosts = [text.headed[k] for k in (i + 3, i + 1, i - 1) if k in text.headed]
            if hosts and text.tokens.pos[i - 1] == text.tokens.pos[i + 3] == PROPN:
                yield hosts[0], (names[0], names[2]), range(i + 1, i + 2)


def _definitions(text: Evidence) -> Iterator[Statement]:
    cues, done = text.lists["alias_cues"], 0
    for i in where(among(text.tokens.lower, cues | {"("})):
        cue = max(n * (" ".join(text.lower(i, i + n)) in cues) for n in (1, 2, 3))
        if i < done or not (cue or text[i] == "("):
            continue
        start, lead = i + max(cue, 1), i
        while start < i + _LONGEST_CUE and _is_filler(text, start):
            start += 1
        # The words that lead up to a cue, as in ", who is better known as".
        while cue and lead > i - _LONGEST_CUE and _is_filler(text, lead - 1):
            lead -= 1
        lead -= bool(cue) and text[lead - 1] in _MARKS
        term = _quoted(text, start) if text[start] in _OPENING or not cue else _plain(text, start)
        # Without a cue, only a bracket with nothing else in it defines a term.
        is_alone = text[term.stop + 1] in text.lists["term_ends"] and any(
            text[k][0].isupper() for k in term
        )
        if _words(text, term) and (cue or is_alone):
            host, done = _host(text, lead, term), term.stop
            own = range(text.table["start"][host], min(text.table["name_end"][host], lead))
            yield host, _words(text, own), term


def _is_filler(text: Evidence, token: int) -> bool:
    return text[token].isspace() or text[token] in text.lists["cue_fillers"]


def _quoted(text: Evidence, mark: int) -> range:
    ends = (i for i in range(mark + 2, mark + LONGEST_NAME + 2) if text[i] in _CLOSING)
    end = next(ends, 0) if text[mark] in _OPENING else 0
    return range(mark + 1, end - (text[end - 1] in (",", ".")))


def _plain(text: Evidence, start: int) -> range:
    """The name that starts here. "Known as a cook" and "formerly Mayor of Leeds" give none."""
    pos, end = text.tokens.pos, start
    limit = min(start + LONGEST_NAME + 2, len(pos))
    while end < limit and (pos[end] in (PROPN, NOUN, ADJ, NUM) or text[end].istitle()):
        end += 1
    is_name = any(not text[i].islower() for i in range(start, end))
    return range(start, end if is_name and text[end] not in text.lists["post_links"] else start)


def _host(text: Evidence, lead: int, term: range) -> int:
    """The mention that ends where the statement starts, or the one that it describes."""
    table, last = text.table, lead - 1 - (text[lead - 1] in _CLOSING or text[lead - 1].isspace())
    heads = [i for i in range(last, last - _REACH, -1) if i in text.headed]
    near = [text.headed[i] for i in heads if table["type"][text.headed[i]] != PRONOUN]
    around = [j for j in near if table["end"][j] > last - (text[last] == ".")]
    # `this Lease Agreement between A and B (the "Agreement")`, `Tom Moyo of Leeds ("TM")`
    short, names = name_of(text, term, person=False), text.once(written_names)
    for j in near:
        has_head = j in around and text.head_word(j) == text[term[-1]].lower()
        if has_head or (j in names and short.shortens(name_of(text, names[j], person=False))):
            return j
    while len(around) > 1 and _describes(text, *around[:2]):
        del around[0]
    # A place that nothing else holds is most often the end of an address.
    is_address = around and table["entity_class"][around[0]] in _PLACES and text[lead] == "("
    return around[0] if around and not is_address else DUMMY


def _describes(text: Evidence, inner: int, outer: int) -> bool:
    """As the address does in "Ida Lund of 4 Mill Lane", and "a firm" in "Norvik, a firm"."""
    own, other = text.table[inner], text.table[outer]
    if own["role"] == roles.APPOSITION:
        return own["type"] != NAME or other["type"] == NAME
    if own["type"] != NAME or own["entity_class"] in _PLACES:
        return True
    is_one_name = own["name_start"] <= other["head"]  # "Bank of Ghana"
    return is_one_name or text[own["start"]][:1].isdigit()


def _mentions_of(text: Evidence, words: Words) -> list[int]:
    """Those that say just these words, in text order. A term may gain capitals, but "the landlord"
    is not "the Landlord"."""
    found = text.once(_by_wording).get(tuple(map(str.lower, words)), ())
    needed = [n for n, word in enumerate(words) if not word.islower()]
    return [j for j, said in found if not any(said[n].islower() for n in needed)]


def _by_wording(text: Evidence) -> dict[Words, list[tuple[int, Words]]]:
    """Each definite mention by its words in lower case, also by those up to a comma or "'s"."""
    table, found, ends = text.table, defaultdict(list), _MARKS | name_words(text.lang).possessives
    for head, j in sorted(text.headed.items()):
        start, end, definiteness = table[["start", "end", "definiteness"]][j].tolist()
        if definiteness not in (INDEFINITE, QUANTIFIED):
            end = min(end, head + LONGEST_NAME + 1)
            said = _words(text, range(max(start, end - _REACH), end))
            for size, following in enumerate((*said[1:], ","), 1):
                if following.replace("’", "'") in ends and text[head] in said[:size]:
                    found[tuple(map(str.lower, said[:size]))].append((j, said[:size]))
    return found


def _words(text: Evidence, tokens: range) -> Words:
    """Without a determiner."""
    kind = get_profile(text.lang).determiner(text.tokens.lower[tokens[:1]])
    has_determiner = kind.any() and (kind[0] == DEFINITE or len(tokens) > 1)
    return tuple(text[i] for i in tokens[int(has_determiner) :] if not text[i].isspace())
