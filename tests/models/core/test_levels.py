"""Canonical text and hashes. Saved models depend on these values, so they must never change."""

import datetime
from collections import Counter
from decimal import Decimal

import numpy as np
import pyarrow as pa
import pytest

from catspark.models.core.hashing import mix_bits
from catspark.models.core.levels import Levels, hash_texts, to_canonical_text

UTC_PLUS_ONE = datetime.timezone(datetime.timedelta(hours=1))


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (7, "7"),
        (7.0, "7"),
        (-0.0, "0"),
        (7.5, "7.5"),
        (0.1 + 0.2, "0.30000000000000004"),
        (np.float32(0.1), "0.1"),
        (1e22, "10000000000000000000000"),
        (1.5e-10, "0.00000000015"),
        (float("-inf"), "-inf"),
        (float("nan"), None),
        (Decimal("100.00"), "100"),
        (Decimal("-0.50"), "-0.5"),
        (False, "false"),
        ("007", "007"),
        (b"\x01\xab", "01ab"),
        (datetime.date(1999, 12, 31), "1999-12-31"),
        (datetime.datetime(2020, 1, 1, tzinfo=UTC_PLUS_ONE), "2019-12-31T23:00:00Z"),
        (datetime.datetime(2020, 1, 1, 0, 0, 10, 250_000), "2020-01-01T00:00:10.25Z"),
        (datetime.time(9, 30), "09:30:00"),
        (datetime.timedelta(days=1), "PT86400S"),
    ],
)
def test_canonical_text_is_stable(value, expected):
    assert to_canonical_text(pa.array([value])).to_pylist() == [expected]


def test_float_text_round_trips_without_an_exponent():
    numbers = np.random.default_rng(0).integers(0, 2**64, 2000, dtype=np.uint64).view(float)
    numbers = numbers[np.isfinite(numbers)]
    texts = to_canonical_text(pa.array(numbers)).to_pylist()
    assert [float(text) for text in texts] == numbers.tolist()
    assert not any("e" in text for text in texts)


def test_text_hashes_are_stable():
    expected = [-7444071767201028348, -8582455328737087284, -7434725489921472031, 2065146811275570100]
    assert hash_texts(pa.array(["", "a", "7", "é"])).tolist() == expected


def test_mix_bits_matches_the_first_splitmix64_output_for_seed_0():
    assert mix_bits(np.array([0x9E3779B97F4A7C15], np.uint64)).tolist() == [0xE220A8397B1DCDAF]


@pytest.mark.parametrize("level_count", [1, 127, 3000])
@pytest.mark.parametrize("null_encoding", ["mask", "encode"])
def test_dictionary_chunks_are_unified(level_count, null_encoding):
    random = np.random.default_rng(level_count)
    numbers = random.integers(0, level_count, 20_000)
    plain = pa.array(numbers.astype(str).tolist(), mask=random.random(len(numbers)) < 0.1)
    first, second = (part.dictionary_encode(null_encoding) for part in (plain[:9000], plain[9000:]))
    levels = Levels.from_array(pa.chunked_array([first[:10], first[10:], first[:0], second]))
    assert levels.text.take(levels.codes).equals(plain)
    assert levels.keys.tolist() == hash_texts(levels.text).tolist()
    assert dict(zip(levels.text.to_pylist(), levels.count_rows())) == Counter(plain.to_pylist())


@pytest.mark.parametrize(
    ("dtype", "low", "high"),
    [
        (np.int8, -128, 127),
        (np.int32, -40_000, 25_535),
        (np.int32, -40_000, 25_536),
        (np.int64, -(2**63), 9 - 2**63),
        (np.uint64, 2**64 - 9, 2**64 - 1),
    ],
)
def test_integers_of_a_narrow_range_have_their_own_levels(dtype, low, high):
    numbers = np.random.default_rng(0).integers(low, high, 70_000, dtype, endpoint=True)
    numbers[:2] = low, high
    levels = Levels.from_array(pa.chunked_array([numbers[:10], numbers[10:]]))
    assert levels.text.take(levels.codes).to_pylist() == list(map(str, numbers.tolist()))
    assert len(levels.text) == len(np.unique(numbers))
