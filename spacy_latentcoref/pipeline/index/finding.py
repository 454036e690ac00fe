"""A Doc's named entities: its clusters that have a name, and the names that are in no cluster."""

from collections.abc import Iterator
from itertools import chain

from spacy.tokens import Span

from spacy_latentcoref.entities.record.clusters import Cluster, Mention, find_prefix, read_clusters
from spacy_latentcoref.entities.record.deciding import complete
from spacy_latentcoref.entities.record.traits import SEXED
from spacy_latentcoref.errors import LatentCorefError
from spacy_latentcoref.languages import roles
from spacy_latentcoref.languages.context import role
from spacy_latentcoref.languages.names import fold, name_words
from spacy_latentcoref.mentions.lone_names import UNNAMED, noted_names, tagged_names
from spacy_latentcoref.pipeline.index.keys import Listed, Reading, known_in, read_name
from spacy_latentcoref.text.facts import DocFacts

# The id of a cluster that is not in `Doc.spans`.
LONE = 0
# The confidence of a link between two names that have no word in common, for it to count.
_SURE = 0.9
_LONGEST_PLACE = 4
_ACTORS = (roles.SUBJECT, roles.PASSIVE_SUBJECT, roles.POSSESSOR, roles.COMPOUND)
_NEVER_NAMES = ("VERB", "AUX", "INTJ", "ADV")


def named_clusters(source: DocFacts, listed: Listed) -> list[Cluster]:
    doc = source.doc
    clusters, noted = read_clusters(source, find_prefix(doc)), noted_names(doc)
    is_tagged = doc.has_annotation("POS") or doc.has_annotation("ENT_IOB")
    if noted is None and not (clusters or is_tagged) and doc.text.strip():
        raise LatentCorefError(
            "This Doc has no clusters, tags or entities, so nothing shows its names. Resolve it "
            "first. If it was stored in a DocBin, give that store_user_data=True."
        )
    complete(clusters, source)
    named = [own for own in clusters if not _is_list(own) and _keep_names(own, source)]
    strays = [span for cluster in named for span in _take_strays(cluster, listed)]
    taken = {m.head.i for cluster in named for m in cluster if m.type == "name"}
    taken |= {m.head.i for own in named if (m := own.representative) and not m.head.is_lower}
    lone: dict[tuple[str, int], Cluster] = {}

    def add(span: Span) -> None:
        cluster = lone.setdefault((span.text, span[-1].ent_type), Cluster(LONE))
        head = span.root if source.parsed and not span.root.is_lower else span[-1]
        cluster.mentions.append(Mention(span, head, "name", cluster, is_described=True))

    for span in map(_whole, chain(tagged_names(doc), noted or (), strays)):
        if taken.isdisjoint(range(span.start, span.end)) and _may_be_name(span.text):
            taken.update(range(span.start, span.end))
            add(span)
        for place in _places_in(span):
            add(place)
    complete(list(lone.values()), source)
    return named + [own for own in lone.values() if _keep_names(own, source)]


def main_name(cluster: Cluster) -> str:
    is_proper = cluster.given_name or cluster.name in cluster.aliases
    return str(cluster.name) if is_proper else cluster.aliases[0]


def _is_list(cluster: Cluster) -> bool:
    return bool(cluster.members) or (cluster.gender == "plural" and cluster.type is None)


def _keep_names(cluster: Cluster, source: DocFacts) -> bool:
    """Drop the aliases that are no names, and say whether any is left."""
    lang, person = source.doc.lang_, cluster.type == "person"
    # A contract's ("Sponsor") is a role, which the next contract gives to someone else.
    heads = (m.head for m in cluster if m.head.text in source.quoted_terms)
    parties = {head.lower_ for head in heads if source.grammar.needs_article(head)}
    cluster.aliases = [
        own
        for own in cluster.aliases
        if not (_is_label(own, lang, person) or read_name(own, lang).key in parties)
    ]
    said = [mention for mention in cluster if mention.type == "name"]
    if not cluster.aliases or cluster.given_name or not said:
        return bool(cluster.aliases)
    if 2 * sum(mention.head.ent_type_ in UNNAMED for mention in said) > len(said):
        return False
    return not all(_is_ordinary(mention, source) for mention in said)


def _is_label(text: str, lang: str, person: bool) -> bool:
    """As "Figure 2", "Exhibit A", "Monday" and "the Prime Minister" are."""
    name = read_name(text, lang).name
    known, (first, *rest) = name.known, name.words or ("",)
    if first in known_in(lang).labels and all(len(w) < 4 or not w.isalpha() for w in rest):
        return True
    last = rest[-1] if rest else first
    is_post = last in known.titles or last in known_in(lang).posts
    is_post &= last not in known.also_names or not rest
    if not rest and (first in known.weekdays or (known.legal_form(text) and not text.isupper())):
        return True
    return person and is_post and not known.unspaced


def _is_ordinary(mention: Mention, source: DocFacts) -> bool:
    """Whether its words owe their capitals to their place, as those of a heading do."""
    words, head = mention.capitalised_words(), mention.head
    if not head.pos or (head.is_lower and head.is_alpha):
        return False
    if not source.opens_sentence(words[0]) or mention.cluster.gender in SEXED:
        return False
    ends_line = words[-1].i + 1 == len(head.doc) or "\n" in words[-1].nbor().text
    if len(words) > 1 and not ends_line:
        return False
    if head.ent_type and role(head) in _ACTORS:
        return False  # "Apple said"
    if read_name(head.doc[words[0].i : words[-1].i + 1].text, head.lang_).is_known_place:
        return False
    return all(
        word.lower_ in source.lower_case_words
        or word.pos_ in _NEVER_NAMES
        or (source.grammar.is_common_noun(word) and word.ent_type_ != "GPE")
        for word in words
    )


def _take_strays(cluster: Cluster, listed: Listed) -> list[Span]:
    """Take out the names that are another's: a wrong link must not spread to other documents."""
    if len(cluster.aliases) < 2:
        return []
    doc, text, person = cluster[0].head.doc, main_name(cluster), cluster.type == "person"
    main, own_list = read_name(text, doc.lang_, person), listed.of(text)
    groups: dict[str, dict[Mention, Span]] = {}
    for mention in cluster:
        is_named = mention.type == "name" or (mention.type == "noun" and _is_titled(mention))
        if is_named and mention is not cluster.representative:
            words = mention.capitalised_words()
            span = doc[words[0].i : words[-1].i + 1]
            groups.setdefault(span.text, {})[mention] = span
    strays: dict[Mention, Span] = {}
    for other, own in groups.items():
        if own_list and listed.of(other):
            is_stray = listed.of(other) != own_list
        else:
            is_sure = cluster.given_name or not _is_doubtful(
                next(iter(own)), cluster.representative
            )
            is_stray = _is_other(read_name(other, doc.lang_, person), main, bool(is_sure))
        strays |= own if is_stray else {}
    gone = {span.text for span in strays.values()}
    cluster.mentions = [mention for mention in cluster if mention not in strays]
    cluster.aliases = [
        alias
        for alias in cluster.aliases
        if alias == text
        or not (
            any(map(alias.__contains__, gone))
            or _is_other(read_name(alias, doc.lang_, person), main, True)
        )
    ]
    return list(strays.values())


def _is_titled(mention: Mention) -> bool:
    """Whether a noun has the capitals of "the Labour Party", which a German noun alone has not."""
    return not mention.head.is_lower and len(mention.capitalised_words()) > 1


def _is_other(name: Reading, main: Reading, is_sure: bool) -> bool:
    """A sure link can make "Big Blue" a name of IBM, but not "ABC News" one of NBC News."""
    own, whole = set(name.name.words), set(main.name.words)
    if name.is_known_place and name.key != main.key:
        return True
    if name.may_be(main) or own <= whole or whole <= own:
        return name.differs(main)
    return not is_sure or (not own.isdisjoint(whole) and not name.name.is_person)


def _is_doubtful(one: Mention, other: Mention | None) -> bool:
    later = one if other is None or other.head.i < one.head.i else other
    return later.confidence is not None and later.confidence < _SURE


def _whole(span: Span) -> Span:
    """Without a possessive ending, and with the number of "Route 66" or "US-169"."""
    doc, possessives = span.doc, name_words(span.doc.lang_).possessives
    while len(span) > 1 and (span[-1].is_space or fold(span[-1].text) in possessives):
        span = span[:-1]
    end = span.end + (doc[span.end : span.end + 1].text == "-")
    is_numbered = end < len(doc) and doc[end].is_digit and len(doc[end]) < 4
    return doc[span.start : end + 1] if is_numbered and doc[end].head.i < end else span


def _may_be_name(text: str) -> bool:
    """Taggers take any word or sign that they do not know for one."""
    is_letter = len(text) == 1 and text.isascii()
    return any(map(str.isalpha, text)) and not (text.islower() or is_letter)


def _places_in(name: Span) -> Iterator[Span]:
    """The country in "the U.S. Senate" or "the Bank of England", but none in "New England"."""
    doc, known = name.doc, name_words(name.doc.lang_)
    if len(name) < 2 or name.label_ != "ORG" or read_name(name.text, doc.lang_).is_known_place:
        return
    start = name.start + (name[0].lower_ in known.articles)
    ranges = [(start, end) for end in range(min(start + _LONGEST_PLACE, name.end - 1), start, -1)]
    ranges += [(t.i + 1, name.end) for t in name[1:-1] if t.lower_ in known.links]
    for span in (doc[start:end] for start, end in ranges):
        if read_name(span.text, doc.lang_).is_known_place and not span[-1].is_lower:
            if not read_name(doc[span.start : span.end + 1].text, doc.lang_).name.legal_form:
                yield span
            return
