"""64-bit keys for features.

A key depends on the feature alone, never on the other graphs, so features computed apart can be
compared. Saved models hold keys: a change to any of them needs a new model format.
"""

import numpy as np

from graphgram._utils.jit import jit


@jit
def mix(x: np.uint64) -> np.uint64:
    """The SplitMix64 bijection. The wrapping sum of mixed keys is the key of their multiset."""
    z = np.uint64(x) + np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@jit
def chain(first: np.uint64, second: np.uint64) -> np.uint64:
    """The key of an ordered pair."""
    return mix(mix(first) + np.uint64(second))


@jit
def empty_table(count: int) -> np.ndarray:
    """An open-addressing table with room for `count` keys. Its length is a power of two."""
    size = 16
    while size < 2 * count:
        size *= 2
    return np.full(size, -1, np.int32)


@jit
def number_by_appearance(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each key's number, in order of first appearance, and where each number first appears."""
    table = empty_table(len(keys))
    mask = np.uint64(len(table) - 1)
    numbers = np.empty(len(keys), np.int32)
    first = np.empty(len(keys), np.int32)
    distinct = np.empty(len(keys), np.uint64)
    count = 0
    for i in range(len(keys)):
        slot = keys[i] & mask
        while table[slot] >= 0 and distinct[table[slot]] != keys[i]:
            slot = (slot + np.uint64(1)) & mask
        if table[slot] < 0:
            table[slot], first[count], distinct[count] = count, i, keys[i]
            count += 1
        numbers[i] = table[slot]
    return numbers, first[:count]
