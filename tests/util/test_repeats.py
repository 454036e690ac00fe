import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from spacy_latentcoref.util.hashing import hash_columns
from spacy_latentcoref.util.repeats import repeats

KEYS = st.integers(-3, 3) | st.integers(-(2**63), 2**63 - 1)


@given(st.lists(KEYS, max_size=60))
def test_repeats_agree_with_counting(keys):
    expected = []
    for i, key in enumerate(keys):
        before = [j for j in range(i) if keys[j] == key]
        expected.append((len(before), keys[i + 1 :].count(key), keys.index(key), [-1, *before][-1]))
    assert repeats(np.array(keys, np.int64)).tolist() == expected


def test_the_hash_that_stored_weights_depend_on():
    assert hash_columns(np.array([[0, 0, 7], [-1, 2**63 - 1, 7]]), 14).tolist() == [
        [3112, 6224, 15594],
        [13244, 6283, 15594],
    ]
