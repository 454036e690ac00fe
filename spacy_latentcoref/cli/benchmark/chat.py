"""The cost of one turn, early and late in a long chat."""

import time
from collections.abc import Iterator
from itertools import count, islice
from statistics import median

from spacy_latentcoref.cli.benchmark.speed import warm_pipeline
from spacy_latentcoref.cli.benchmark.tools import Figures
from spacy_latentcoref.languages.loader import data_of

EARLY = 20
# Every exchange has a new person, so that the chat has ever more to remember.
_EXCHANGE = data_of("en", "samples")["exchange"]


def made_up_word(number: int) -> str:
    return "Bel" + "".join("bdfgklmnrs"[int(digit)] + "a" for digit in str(number))


def chat_turns() -> Iterator[tuple[str, str]]:
    for number in count():
        for i, text in enumerate(_EXCHANGE):
            yield ("user", "assistant")[i % 2], text.format(name=made_up_word(number))


def turn_costs(model: str, pretrained: str | None, late: int) -> Figures:
    """The median CPU time of the ten turns from each place on, which have the same wording."""
    from spacy_latentcoref.pipeline.conversation.conversation import Conversation

    nlp, size = warm_pipeline(model, pretrained), len(_EXCHANGE)

    def seconds_by_turn(turns: int) -> list[float]:
        chat, seconds = Conversation(nlp), []
        for speaker, text in islice(chat_turns(), turns):
            started = time.process_time()
            chat.add(speaker, text)
            seconds.append(time.process_time() - started)
        return seconds

    # The short chat comes second, or it would pay for loading and flatter the ratio.
    last, first = (median(seconds_by_turn(place - 1 + size)[-size:]) for place in (late, EARLY))
    return {
        "places": [EARLY, late],
        "early_cpu_seconds": first,
        "late_cpu_seconds": last,
        "ratio": last / first,
    }
