"""Fusing consecutive stages into one UDF call, unless a stage reads the output of an earlier one."""

from dataclasses import dataclass, field

from pyspark.sql import DataFrame
from pyspark.sql import types as T

from ....models.base.plan import Runnable, TransformPlan
from ....models.data.batch import RequiredInputs
from ....models.data.interactions import split_interaction
from .broadcast import BroadcastPayload
from .session_state import get_session_state


@dataclass
class FusedStage:
    """The plan of one stage, with the forms of it that routes have built."""

    plan: Runnable
    payload: BroadcastPayload[Runnable] | None = None
    value_tables: list[tuple[str, DataFrame, list[str], list[float]]] = field(default_factory=list)


@dataclass(frozen=True)
class FusedTransform:
    """A `root` frame, and the plans that add the columns `fields` to it in one UDF call."""

    root: DataFrame
    stages: tuple[FusedStage, ...] = ()
    fields: tuple[T.StructField, ...] = ()
    required_inputs: RequiredInputs = field(default_factory=RequiredInputs)
    is_sparse: bool = False

    def get_payloads(self) -> list[BroadcastPayload[Runnable]]:
        for stage in self.stages:
            stage.payload = stage.payload or BroadcastPayload.from_value(stage.plan, self.root.sparkSession)
        return [stage.payload for stage in self.stages if stage.payload]

    def register_result(self, frame: DataFrame) -> DataFrame:
        """Record that this transform produced `frame`, so that the next stage can fuse with it. Return `frame`."""
        if not self.required_inputs.needs_shuffle:
            get_session_state(frame.sparkSession).fused_transforms[frame] = self
        return frame


def get_fused_transform(frame: DataFrame, required_inputs: RequiredInputs) -> FusedTransform:
    """Return the transform that produced the object `frame`, if its root has all of `required_inputs`.

    Otherwise, or if `frame` is cached, return an empty transform whose root is `frame`.
    """
    fused = get_session_state(frame.sparkSession).fused_transforms.get(frame)
    if fused and not required_inputs.needs_shuffle:
        names = {member.lower() for name in required_inputs.columns for member in (name, *split_interaction(name))}
        if names.isdisjoint(output.name.lower() for output in fused.fields) and not frame.is_cached:
            return fused
    return FusedTransform(frame)


def fuse_plan(frame: DataFrame, plan: Runnable, fields: list[T.StructField]) -> FusedTransform:
    """Return a transform whose result is `frame` with the outputs of `plan`, which `fields` describes."""
    fused = get_fused_transform(frame, plan.required_inputs)
    stages = (*fused.stages, FusedStage(plan))
    required_inputs = fused.required_inputs | plan.required_inputs
    is_sparse = isinstance(plan, TransformPlan) and any(layout.shape == "sparse" for layout in plan.layouts)
    return FusedTransform(fused.root, stages, (*fused.fields, *fields), required_inputs, fused.is_sparse or is_sparse)
