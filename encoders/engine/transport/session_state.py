"""The driver-side state that the engine keeps for each Spark session."""

from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

from pyspark.sql import DataFrame, SparkSession

from ....models.data.batch import EventSource


@dataclass
class SessionState:
    fitted_frames: WeakValueDictionary[str, DataFrame] = field(default_factory=WeakValueDictionary)
    """The input of each fit, by fit id. A model cannot hold it, because a model must be picklable."""
    fused_transforms: WeakKeyDictionary[DataFrame, Any] = field(default_factory=WeakKeyDictionary)
    """The `FusedTransform` that produced each frame."""
    proven_files: WeakKeyDictionary[DataFrame, Any] = field(default_factory=WeakKeyDictionary)
    """The `ParquetFiles` that were last found behind each frame."""
    event_overrides: dict[EventSource, DataFrame] = field(default_factory=dict)
    """The frames that a job has opened for its event sources."""
    sent_payloads: set[str] = field(default_factory=set)
    """The names of the payload files that were added to the session as artifacts."""
    unused_checkpoints: list[DataFrame] = field(default_factory=list)
    """The checkpoints that no plan references, which stay alive until it is safe to free them."""


_states: WeakKeyDictionary[SparkSession, SessionState] = WeakKeyDictionary()


def get_session_state(session: SparkSession) -> SessionState:
    """Return the state of a classic or Connect `session`, and create it on first use."""
    return _states.get(session) or _states.setdefault(session, SessionState())


def release_unused_checkpoints() -> None:
    """Free the unused checkpoints of all sessions, because each one keeps its session and that state alive."""
    for session_reference in _states.keyrefs():
        if session := session_reference():
            _states[session].unused_checkpoints.clear()
