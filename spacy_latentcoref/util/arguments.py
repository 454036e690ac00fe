"""Checks on the arguments of registered functions, which come from configs and stored weights."""

from math import inf
from numbers import Integral, Real
from typing import Any

from spacy_latentcoref.errors import LatentCorefError


def check_whole(function: str, least: int, most: int, **arguments: Any) -> None:
    for name, value in arguments.items():
        if isinstance(value, bool) or not (
            isinstance(value, Integral) and least <= int(value) <= most
        ):
            raise _unfit(function, name, value, f"a whole number from {least} to {most:,}")


def check_number(function: str, *, below: float = inf, **arguments: Any) -> None:
    wanted = "a number of 0 or more" + (f", and below {below}" if below < inf else "")
    for name, value in arguments.items():
        if isinstance(value, bool) or not (isinstance(value, Real) and 0 <= float(value) < below):
            raise _unfit(function, name, value, wanted)


def check_flag(function: str, **arguments: Any) -> None:
    for name, value in arguments.items():
        if not isinstance(value, bool):
            raise _unfit(function, name, value, "true or false")


def _unfit(function: str, name: str, value: Any, wanted: str) -> LatentCorefError:
    return LatentCorefError(f"latentcoref.{function}.v1 has {name} = {value!r}. Give {wanted}.")
