"""The items of JSON arrays, and the limit to their nesting, for every reader."""

import json
import re
from collections.abc import Iterator
from typing import Any

MAX_NESTING = 100
TOO_DEEP = f"The values are nested over {MAX_NESTING} deep, the limit. Flatten them."
_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[\s\ufeff]*")


def items_of(text: str, decoder: json.JSONDecoder = _DECODER) -> Iterator[tuple[Any, str]]:
    """The items of each array and the values outside arrays, parsed and as written."""

    def skip(position: int) -> int:
        return _SPACE.match(text, position).end()  # type: ignore[union-attr]

    at = skip(0)
    while at < len(text):
        is_array = text[at] == "["
        at = skip(at + is_array)
        while not (is_array and text.startswith("]", at)):
            value, end = decoder.raw_decode(text, at)
            yield value, text[at:end]
            at = skip(end)
            if not is_array:
                break
            if not text.startswith((",", "]"), at):
                raise json.JSONDecodeError("Expecting ',' or ']'", text, at)
            at = skip(at + (text[at] == ","))
        at = skip(at + is_array)


def is_too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_NESTING):
        inner = (item.values() if isinstance(item, dict) else item for item in level)
        level = [item for items in inner for item in items if isinstance(item, dict | list | tuple)]
        if not level:
            return False
    return True
