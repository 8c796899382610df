"""Inferring the type of a column from a sample of its values."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..data.datetimes import ISO_FORMAT, MICROSECONDS_PER_DAY, clean_time_text, infer_time_formats, parse_times
from ..data.numeric import parse_numbers

ColumnType = Literal["number", "date", "id", "code", "small", "large", "dirty", "text", "set", "path", "skip"]
_MAX_SMALL_LEVELS = 20
_SEPARATORS = ("|", ";", ">", "/", ",")
_CODE_WORDS = {"id", "code", "key", "no", "nr", "number", "zip", "zipcode", "postcode", "sku", "uuid", "guid", "ref"}
_AMOUNT_PATTERN = re.compile(r"[-+$€£¥\s]*(\d{1,3}([\s,.']\d{3})+|\d+)[.,]\d+\s?[%€a-zA-Z]{0,4}")
_MAX_TEXTS = 2000
"""The maximum number of distinct strings to inspect."""


@dataclass(frozen=True)
class ColumnProfile:
    column_type: ColumnType
    reason: str
    params: dict[str, Any] = field(default_factory=dict)
    """The params that the column's encoders need, such as `separator`."""
    level_count: int = 0
    is_number: bool = False
    is_nested: bool = False


@dataclass(frozen=True)
class SampledColumn:
    name: str
    values: pa.Array
    """Float64 or text."""
    weights: np.ndarray
    label: np.ndarray | None
    """The label as floats, with NaN where it is missing."""
    has_repeats: bool
    """Whether values are known to repeat, though the sample may not show it."""
    is_complete: bool
    """Whether the sample holds every distinct row."""
    is_preview: bool
    """Whether the sample is a preview, which is too small to rule out that integers are codes."""
    is_categorical: bool = False
    """Whether the data type declares the values categories."""

    @cached_property
    def texts(self) -> pa.Array:
        return pa.array([], pa.string()) if self.values.type == pa.float64() else self.values.drop_null().unique()

    @cached_property
    def numbers(self) -> np.ndarray | None:
        """The values as floats, or None for text that has leading zeros, overlong ids or non-numeric values."""
        if self.values.type == pa.float64():
            return self.values.to_numpy(zero_copy_only=False)
        if not self._has_leading_match(r"\s*[-+]?[\d.]+([eE][-+]?\d+)?\s*$"):
            return None
        for text in (self.texts[:50], self.texts):
            numbers, is_malformed = parse_numbers(text)
            if not len(text) or is_malformed.any() or np.isnan(numbers).sum() > min(2, len(numbers) // 10):
                return None
        has_leading_zeros = pc.any(pc.match_substring_regex(self.texts, r"^\s*0\d")).as_py()
        is_long_id = pc.mean(pc.match_substring_regex(self.texts, r"^\s*\d{19,}\s*$")).as_py() > 0.5
        return None if has_leading_zeros or is_long_id else parse_numbers(self.values)[0]

    def _has_leading_match(self, pattern: str) -> bool:
        """Return whether any of the first 10 strings matches. For most columns, this avoids slower checks."""
        return any(re.match(pattern, text) for text in self.texts[:10].to_pylist())

    @property
    def has_code_name(self) -> bool:
        words = re.findall(r"[A-Z]+(?![a-z])|[A-Za-z][a-z]*", self.name) or [""]
        return words[-1].lower() in _CODE_WORDS or words[0].lower() == "id"

    def infer_profile(self) -> ColumnProfile:
        has_null = bool(self.values.null_count)
        level_count = len(self.texts) + has_null if len(self.texts) else len(self.values.unique())
        if level_count < 2 and (self.is_complete or self._detect_date()):  # Other rows may hold a rare flag.
            return ColumnProfile("skip", "it holds one value")
        if self.numbers is not None:
            return replace(self._profile_numbers(self.numbers), level_count=level_count, is_number=True)
        return replace(self._detect_date() or self._profile_text(level_count), level_count=level_count)

    def _is_unique(self, level_count: int, row_count: int) -> bool:
        is_distinct = level_count >= 0.99 * row_count * self.weights.mean()
        return level_count > _MAX_SMALL_LEVELS and is_distinct and not self.has_repeats

    def _profile_numbers(self, numbers: np.ndarray) -> ColumnProfile:
        finite = np.flatnonzero(np.isfinite(numbers))
        if self.is_categorical:
            level_count = len(np.unique(numbers[finite]))
            return ColumnProfile("large" if level_count > _MAX_SMALL_LEVELS else "small", "its type is categorical")
        decimals = self.texts.filter(pc.match_substring_regex(self.texts, r"^\d+\.\d{1,6}$"))
        if len(decimals.cast(pa.float64()).unique()) < len(decimals):
            reason = "some values differ only in trailing zeros, as codes such as 250.1 and 250.10 do"
            return ColumnProfile("code", reason)
        if (numbers[finite] % 1).any():
            return ColumnProfile("number", "it has fractions")
        values, codes = np.unique(numbers[finite], return_inverse=True)
        if len(values) > 2 and values[0] > 19e6 and values[-1] < 21e6:
            days = pa.array(values.astype(np.int64)).cast(pa.string())
            if not np.isnan(times := parse_times(days, "%Y%m%d")).any():
                return _profile_dates("%Y%m%d", times)
        if self._is_unique(len(values), len(finite)):
            if self.has_code_name or self.name.lower() in ("index", "level_0") or np.ptp(values) < 1.01 * len(values):
                return ColumnProfile("id", "its whole numbers name or count the rows")
            return ColumnProfile("number", "its values hardly repeat")
        if self.has_code_name:
            reason = "whole numbers, named like a code"
            return ColumnProfile("code" if len(values) > _MAX_SMALL_LEVELS else "small", reason)
        if len(values) <= _MAX_SMALL_LEVELS:
            return ColumnProfile("number", f"{len(values)} whole numbers")
        counts = np.bincount(codes, self.weights[finite])
        if self.is_preview or _has_frequency_jumps(counts):
            return ColumnProfile("code", "neighbouring whole numbers differ widely in frequency")
        if self.label is not None and _has_label_jumps(codes, self.label[finite]):
            return ColumnProfile("code", "the label jumps between neighbouring whole numbers")
        return ColumnProfile("number", "neighbouring whole numbers behave alike")

    def _detect_date(self) -> ColumnProfile | None:
        if not self._has_leading_match(r"\s*(\w+[-./, ]+){2}\d"):
            return None
        text = clean_time_text(self.texts[:_MAX_TEXTS]).drop_null()
        if len(text) < 0.6 * len(self.texts[:_MAX_TEXTS]) or not (time_formats := list(infer_time_formats(text))):
            return None
        if len(time_formats) > 1:
            reason = "dates whose day and month cannot be told apart; override it with a DateEncoder and timeFormat"
            return ColumnProfile("large" if len(self.texts) > _MAX_SMALL_LEVELS else "small", reason)
        return _profile_dates(time_formats[0], parse_times(text, time_formats[0]))

    def _profile_text(self, level_count: int) -> ColumnProfile:
        if level_count <= _MAX_SMALL_LEVELS:
            return ColumnProfile("small", f"{level_count} levels in the sample")
        row_count, first_texts = len(self.values) - self.values.null_count, self.texts[:50].to_pylist()
        is_diverse = level_count > row_count / 2
        if is_diverse and sum(bool(_AMOUNT_PATTERN.fullmatch(text)) for text in first_texts) > 0.8 * len(first_texts):
            # The numeric encoder reports a value that it cannot parse, whereas dropping the column would be silent.
            return ColumnProfile("number", "amounts, some with signs or words")
        if items := self.detect_list():
            return items
        words = pc.utf8_split_whitespace(pc.utf8_lower(self.texts[:_MAX_TEXTS]))
        mean_words, summary = pc.mean(pc.list_value_length(words)).as_py(), f"{level_count:,} levels in the sample"
        if mean_words >= 6 and is_diverse:
            return ColumnProfile("text", f"{mean_words:.0f} words a value, and few repeats")
        if level_count > 2 * _MAX_SMALL_LEVELS and mean_words >= 1.2 and _compute_repeat_ratio(words.flatten()) > 0.2:
            return ColumnProfile("dirty", f"{summary}, which share words")
        if level_count > 2 * _MAX_SMALL_LEVELS and _compute_typo_ratio(self.texts[:_MAX_TEXTS]) > 0.1:
            return ColumnProfile("dirty", f"{summary}, many of them a letter apart")
        if self._is_unique(len(self.texts), row_count):
            return ColumnProfile("id", "no value repeats")
        return ColumnProfile("large", summary)

    def detect_list(self, min_split_ratio: float = 0.2, min_repeat_ratio: float = 0.6) -> ColumnProfile | None:
        """Return a set or path profile if a separator splits many values into items that mostly recur, or None."""
        texts, joined_text = self.texts[:_MAX_TEXTS], "".join(self.texts[:200].to_pylist())
        for separator in _SEPARATORS:
            if separator not in joined_text or pc.mean(pc.match_substring(texts, separator)).as_py() <= min_split_ratio:
                continue
            cells = pc.split_pattern(texts, separator)
            items, sizes = pc.utf8_trim_whitespace(cells.flatten()), pc.list_value_length(cells).to_numpy()
            if _compute_repeat_ratio(items) >= min_repeat_ratio:
                depths = np.arange(len(items)) - np.repeat(sizes.cumsum() - sizes, sizes)
                item_depths = np.unique(items.dictionary_encode().indices.to_numpy() * np.int64(len(items)) + depths)
                is_path = len(item_depths) < 1.2 * len(items.unique()) and sizes.max() <= 12
                reason = f"items between {separator!r} recur, " + ("each at one depth" if is_path else "in any place")
                return ColumnProfile("path" if is_path else "set", reason, {"separator": separator})
        return None


def _profile_dates(time_format: str, times: np.ndarray) -> ColumnProfile:
    days = np.unique(times // MICROSECONDS_PER_DAY)
    spans_months, has_hours = np.ptp(days) > 60, (times % MICROSECONDS_PER_DAY).any()
    is_varying = {"month": spans_months, "day": spans_months, "weekday": len(days) > 1, "hour": has_hours}
    params = {"dateParts": ["year", *(part for part in is_varying if is_varying[part]), "missing"]}
    if time_format == ISO_FORMAT:
        return ColumnProfile("date", "dates", params)
    return ColumnProfile("date", f"dates spelt {time_format}", params | {"timeFormat": time_format})


def _compute_repeat_ratio(items: pa.Array) -> float:
    """Return the fraction of `items` whose value occurs more than once."""
    counts = items.value_counts().field("counts").to_numpy()
    return counts[counts > 1].sum() / max(len(items), 1)


def _compute_typo_ratio(texts: pa.Array) -> float:
    """Return the fraction of words that equal another after at most one deletion in each. Only letters count."""
    words = [text.lower() for text in texts[:500].to_pylist() if 6 <= len(text) <= 30 and text.isalpha()]
    variants = [{word[:n] + word[n + 1 :] for n in range(len(word) + 1)} for word in words]
    variant_counts = Counter(chain.from_iterable(variants))
    typo_count = sum(any(variant_counts[variant] > 1 for variant in word_variants) for word_variants in variants)
    return typo_count / min(len(texts), 500)


def _has_frequency_jumps(counts: np.ndarray) -> bool:
    """Return whether the counts of adjacent values differ by more than sampling noise explains.

    The five largest counts are clipped, since a quantity often has spikes at zero and at round numbers.
    """
    counts = counts.clip(max=np.sort(counts)[-6])
    pair_counts = counts[1:] + counts[:-1]
    is_informative = pair_counts >= 4  # Values that occur only once or twice have similar counts in any column.
    excess = (np.diff(counts) ** 2 / pair_counts - 1)[is_informative].sum()
    return is_informative.sum() >= 10 and excess > 0.25 * pair_counts[is_informative].sum()


def _has_label_jumps(codes: np.ndarray, label: np.ndarray) -> bool:
    """Return whether the mean labels of adjacent values differ by more than the within-value variance explains."""
    codes, label = np.unique(codes[~np.isnan(label)], return_inverse=True)[1], label[~np.isnan(label)]
    counts = np.bincount(codes)
    if len(counts) < 3 or (residual_dof := len(label) - len(counts)) < 30:
        return False
    means = np.bincount(codes, label) / counts
    variance = ((label - means[codes]) ** 2).sum() / residual_dof
    precision = 1 / (1 / counts[1:] + 1 / counts[:-1])
    threshold = variance * (1.1 + 4 * np.sqrt(3 / len(precision) + 2 / residual_dof))
    return np.mean(np.diff(means) ** 2 * precision) > threshold
