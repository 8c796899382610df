"""The planner's decisions, and the settings that override them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pyspark.sql import SparkSession

from ....models.core.errors import CatsparkError, format_values
from ..transport.settings import get_setting

Phase = Literal["fit", "transform"]
_ROUTE_NAMES: dict[Phase, tuple[str, ...]] = {
    "fit": ("files", "aggregate", "row-index", "udf"),
    "transform": ("join", "row-index", "udf"),
}


class RouteUnavailableError(Exception):
    """A route cannot give the same result as the UDF, or would be slower. The message is the reason."""


@dataclass(frozen=True)
class Route:
    name: str
    reason: str


def get_forced_route(session: SparkSession, phase: Phase) -> str | None:
    """Return the route that the session's setting prefers for `phase`, or None if the planner decides."""
    key = f"spark.catspark.{phase}Route"
    if (name := get_setting(session, key, "auto")) not in (choices := ("auto", *_ROUTE_NAMES[phase])):
        raise CatsparkError(f"the setting {key} is {name!r}; set it to one of {format_values(choices)}")
    return None if name == "auto" else name


def choose_route[R](
    session: SparkSession, phase: Phase, planners: Sequence[tuple[str, Callable[[], tuple[str, R]]]], use_udf: R
) -> tuple[Route, R]:
    """Return the first available route with its function, or else the `udf` route with `use_udf`.

    A planner returns its route's description and function, or raises `RouteUnavailableError`.
    """
    forced_name, reasons = get_forced_route(session, phase), dict[str, str]()
    for name, plan in planners:
        if forced_name in (None, name):
            try:
                description, function = plan()
                return Route(name, description), function
            except RouteUnavailableError as error:
                reasons[name] = str(error)
    return Route("udf", "; ".join(dict.fromkeys(reasons.values())) or f"spark.catspark.{phase}Route is set"), use_udf


def memoize_outcome[R](function: Callable[[], R]) -> Callable[[], R]:
    """Return `function`, evaluated at most once. Unlike `functools.cache`, this also remembers an unavailable route."""

    @cache
    def get_outcome() -> R | str:
        try:
            return function()
        except RouteUnavailableError as error:
            return str(error)

    def get_result() -> R:
        if isinstance(outcome := get_outcome(), str):
            raise RouteUnavailableError(outcome)
        return outcome

    return get_result
