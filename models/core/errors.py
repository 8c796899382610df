"""The library's exception type, and functions that format its messages consistently."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib.util import find_spec
from itertools import islice


class CatsparkError(ValueError):
    """Invalid params, data or paths. The message is one line that names the cause and the remedy."""


class RefitError(CatsparkError):
    """The params need a table that the fit did not compute."""

    def __init__(self, message: str = "the params need a statistic that the model lacks; fit again") -> None:
        super().__init__(message)


@contextmanager
def prefix_errors(subject: str) -> Iterator[None]:
    """Prefix `subject` to the message of any `CatsparkError` that the block raises."""
    try:
        yield
    except CatsparkError as error:
        raise (RefitError if isinstance(error, RefitError) else CatsparkError)(f"{subject}: {error}") from None


def format_values(values: Iterable[object], max_count: int = 10) -> str:
    reprs = [repr(value) for value in islice(values, max_count + 1)]
    return ", ".join(reprs[:max_count] + ["..."] * (len(reprs) > max_count))


def suggest_name(name: str, choices: Iterable[str]) -> str:
    by_lower_case = {choice.lower(): choice for choice in choices}
    for match in get_close_matches(name.lower(), by_lower_case, n=1):
        return f"did you mean {by_lower_case[match]!r}?"
    return f"choose from {format_values(by_lower_case.values(), 20)}"


def require_module(module: str, extra: str, alternative: str = "") -> None:
    if find_spec(module) is None:
        remedy = f"install catspark with its '{extra}' extra, catspark[{extra}]{alternative}"
        raise ModuleNotFoundError(f"{module} is missing: {remedy}")
