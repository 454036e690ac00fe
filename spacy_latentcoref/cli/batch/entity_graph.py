"""A collection's entities as rows, and as a graph of which document mentions which."""

import re
from collections import Counter
from io import BytesIO

from spacy_latentcoref.cli.batch.entity_table import Row
from spacy_latentcoref.errors import LatentCorefError, how_to_install
from spacy_latentcoref.pipeline.index.index import Entity

COLUMNS: tuple[str, ...] = ("id", "name", "type", "documents", "mentions", "aliases")
MENTION_COLUMNS = ("id", "document", "start", "end")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def documents_of(entity: Entity) -> Counter[str]:
    return Counter(document for document, _, _ in entity.mentions)


def entity_row(entity: Entity) -> Row:
    counts = {"documents": len(documents_of(entity)), "mentions": len(entity.mentions)}
    return vars(entity) | counts


def mention_rows(entity: Entity) -> list[Row]:
    return [dict(zip(MENTION_COLUMNS, (entity.id, *own), strict=True)) for own in entity.mentions]


def check_networkx() -> None:
    try:
        import networkx  # noqa: F401
    except ImportError as error:
        raise LatentCorefError(f"GraphML needs networkx. {how_to_install('graph')}") from error


def as_graphml(entities: list[Entity]) -> str:
    import networkx

    def text(value: str) -> str:
        return _NOT_IN_XML.sub("\ufffd", value)

    graph, documents = networkx.DiGraph(), dict[str, str]()
    for entity in entities:
        aliases = text("; ".join(entity.aliases))
        graph.add_node(entity.id, label=text(entity.name), type=entity.type or "", aliases=aliases)
        for name, count in documents_of(entity).items():
            node = documents.setdefault(name, f"d{len(documents) + 1}")
            graph.add_node(node, label=text(name), type="document")
            graph.add_edge(node, entity.id, weight=count)
    file = BytesIO()
    networkx.write_graphml(graph, file)
    return file.getvalue().decode()
