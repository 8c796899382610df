"""Determining the character encoding of a text file."""

import codecs
import re
from contextlib import suppress

from charset_normalizer import CharsetMatch, from_bytes

from ...models.core.errors import CatsparkError

# Spreadsheets save text as Unicode or in one of these. Of those that decode a sample equally, the first is used.
_LATIN_CODE_PAGES = ["cp1252", "cp1250", "cp1254", "cp1257"]
_ENCODINGS = [*_LATIN_CODE_PAGES, "cp1251", "cp1253", "cp1255", "cp1256", "cp932", "cp949", "cp950", "gb18030"]
_ENCODINGS += ["koi8_r", "utf_16_le", "utf_16_be"]
_MAX_CHAOS, _CHAOS_MARGIN, _COHERENCE_MARGIN = 0.2, 0.05, 0.15


def detect_encoding(sample: bytes, code_page: str | None) -> str:
    """Return the encoding of a file that starts with `sample`. Text that is not Unicode has `code_page`, if given."""
    if sample.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if sample.count(0) <= len(sample) / 10:  # In UTF-16, each ASCII character has a zero byte.
        with suppress(UnicodeError):
            codecs.getincrementaldecoder("utf-8")().decode(sample)
            return "utf-8"
        if code_page:
            return code_page
        sample = sample.rpartition(b"\n")[0] or sample  # The sample may end inside a character.
    matches = list(from_bytes(sample, cp_isolation=_ENCODINGS, threshold=10))
    if matches and matches[0].chaos < _MAX_CHAOS and all(_outscores(matches[0], other) for other in matches[1:]):
        return _get_name(matches[0])
    likely_matches = [match for index, match in enumerate(matches) if index < 2 or _get_name(match) == "cp1252"]
    examples = "".join(f"; as {_get_name(match)} it contains {_find_non_ascii(match)!r}" for match in likely_matches)
    raise CatsparkError(f"the text is not UTF-8, and its encoding is ambiguous{examples}; set input.options.encoding")


def _get_name(match: CharsetMatch) -> str:
    return next((name for name in _ENCODINGS if name in match.could_be_from_charset), match.encoding).replace("_", "-")


def _outscores(best: CharsetMatch, other: CharsetMatch) -> bool:
    """Return whether `best` clearly fits better than `other`.

    Chaos measures implausible character sequences, and coherence the similarity to a natural language.
    """
    if {_get_name(best), _get_name(other)} <= set(_LATIN_CODE_PAGES):  # The scores cannot distinguish these.
        return False
    margin = best.coherence - other.coherence
    return margin >= _COHERENCE_MARGIN or (margin >= 0 and other.chaos - best.chaos >= _CHAOS_MARGIN)


def _find_non_ascii(match: CharsetMatch) -> str:
    words = dict.fromkeys(re.findall(r"\w{0,10}[^\x00-\x7f]\w{0,10}", str(match)[:100_000]))
    return " ".join(list(words)[:3])
