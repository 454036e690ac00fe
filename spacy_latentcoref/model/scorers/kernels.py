"""The network's inner loops. Each row's result is independent of the other rows."""

import numpy as np

from spacy_latentcoref.structures.arcs import DUMMY
from spacy_latentcoref.util.jit import jit_vectorised, lanes


@jit_vectorised
def add_rows(ids: np.ndarray, table: np.ndarray, out: np.ndarray) -> None:
    """Add to each row of `out` the table's rows that `ids` names; negative ids are left out."""
    for n in range(len(ids)):
        target = out[n]
        for k in range(ids.shape[1]):
            if ids[n, k] >= 0:
                source = table[ids[n, k]]
                for unit in lanes(len(target)):
                    target[unit] += source[unit]


@jit_vectorised
def scatter_rows(ids: np.ndarray, gradient: np.ndarray, table: np.ndarray) -> None:
    """The gradient of `add_rows`, added to `table`."""
    for n in range(len(ids)):
        source = gradient[n]
        for k in range(ids.shape[1]):
            if ids[n, k] >= 0:
                target = table[ids[n, k]]
                for unit in lanes(len(target)):
                    target[unit] += source[unit]


@jit_vectorised
def add_product(inputs: np.ndarray, weights: np.ndarray, out: np.ndarray) -> None:
    """`out += inputs @ weights`, on one thread, and quick where most inputs are 0."""
    active = np.empty(inputs.shape[1] + 3, np.int64)
    for n in range(len(inputs)):
        row, target, count = inputs[n], out[n], 0
        for k in range(len(row)):
            active[count] = k
            count += row[k] != 0
        for k in range(0, count - 3, 4):
            a, b, c, d = active[k], active[k + 1], active[k + 2], active[k + 3]
            xa, xb, xc, xd = row[a], row[b], row[c], row[d]
            wa, wb, wc, wd = weights[a], weights[b], weights[c], weights[d]
            for unit in lanes(len(target)):
                target[unit] += xa * wa[unit] + xb * wb[unit] + xc * wc[unit] + xd * wd[unit]
        for k in range(count - count % 4, count):
            x, w = row[active[k]], weights[active[k]]
            for unit in lanes(len(target)):
                target[unit] += x * w[unit]


# The roles in which a mention enters an arc's hidden layer.
ANAPHOR, ANTECEDENT, QUERY, KEY, UNLINKED = range(5)
N_ROLES = 5


@jit_vectorised
def combine(
    roles: np.ndarray,
    anaphor: np.ndarray,
    antecedent: np.ndarray,
    ids: np.ndarray,
    table: np.ndarray,
    out: np.ndarray,
) -> None:
    """Each arc's hidden layer, from its two mentions, its features and what `out` holds."""
    for arc in range(len(anaphor)):
        target, own = out[arc], roles[anaphor[arc]]
        if antecedent[arc] == DUMMY:
            for unit in lanes(len(target)):
                target[unit] = max(own[UNLINKED, unit], np.float32(0))
            continue
        other = roles[antecedent[arc]]
        for unit in lanes(len(target)):
            target[unit] += (
                own[ANAPHOR, unit] + other[ANTECEDENT, unit] + own[QUERY, unit] * other[KEY, unit]
            )
        width = ids.shape[1]
        for k in range(0, width - 3, 4):
            a, b = table[ids[arc, k]], table[ids[arc, k + 1]]
            c, d = table[ids[arc, k + 2]], table[ids[arc, k + 3]]
            for unit in lanes(len(target)):
                target[unit] += a[unit] + b[unit] + c[unit] + d[unit]
        for k in range(width - width % 4, width):
            a = table[ids[arc, k]]
            for unit in lanes(len(target)):
                target[unit] += a[unit]
        for unit in lanes(len(target)):
            target[unit] = max(target[unit], np.float32(0))


@jit_vectorised
def combine_backward(
    roles: np.ndarray,
    anaphor: np.ndarray,
    antecedent: np.ndarray,
    gradient: np.ndarray,
    d_roles: np.ndarray,
) -> None:
    for arc in range(len(anaphor)):
        j, i, d = anaphor[arc], antecedent[arc], gradient[arc]
        for unit in lanes(len(d)):
            if i == DUMMY:
                d_roles[j, UNLINKED, unit] += d[unit]
            else:
                d_roles[j, ANAPHOR, unit] += d[unit]
                d_roles[i, ANTECEDENT, unit] += d[unit]
                d_roles[j, QUERY, unit] += d[unit] * roles[i, KEY, unit]
                d_roles[i, KEY, unit] += d[unit] * roles[j, QUERY, unit]
