"""The encoding of `EDLTEncoder`, which renders each row as an image in which correlated features are adjacent."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
import pyarrow as pa

from ..algorithms.edlt import layouts
from ..algorithms.edlt.image import ImageKernel, ImageRenderer
from ..base.feature import Feature, LeakagePolicy
from ..base.fit_state import FitState
from ..base.kernels import Kernel, NumericKernel
from ..base.moments import Moments, MomentSums
from ..base.params import Params, Smoothing, define_param
from ..base.plan import MatchingKernel
from ..base.registry import register_encoding
from ..base.solver import Solver
from ..core.arrays import to_list_array, to_matrix
from ..core.errors import CatsparkError
from ..core.hashing import compute_digest
from ..data.schema import ATOMIC_KINDS, Schema
from ..matching.cross_fit import CrossFitConfig
from ..statistics.base import Statistic
from ..statistics.labels import LabelSummary
from ..supervised.row_encoding import RowEncoding
from .target import Target

MAX_FEATURES = 1000
"""The limit on input features, because the correlation matrix grows quadratically with their number."""


class HasImageParams(Params):
    layout: Literal["edlt", "random", "label", "tiled"] = define_param(
        "edlt", "The pixel layout: correlated features adjacent, a 'random' or 'label' baseline, or a 32 x 32 tiling."
    )
    maxFeatures: int = define_param(
        64, "The maximum number of features; those most correlated with the label are kept.", ge=1, le=256
    )
    smoothing: Smoothing = "auto"


@register_encoding
class Edlt(RowEncoding, HasImageParams):
    name = "EDLTEncoder"
    kind = "edlt"
    freeze_mode = "nothing"

    @property
    def tags(self) -> frozenset[str]:
        return super().tags | {"in-sample", "several passes"}

    def check_schema(self, schema: Schema) -> None:
        super().check_schema(schema)
        schema.check_kinds(self.inputs, ATOMIC_KINDS, "use scalar numeric or categorical columns")
        _check_feature_count(len(self.inputs))

    def is_number(self, column: str, schema: Schema) -> bool:
        is_boolean = schema[column].kind == "boolean" and not self.is_declared_categorical(column)
        return is_boolean or super().is_number(column, schema)

    def _get_target_encoding(self, schema: Schema) -> Target | None:
        """Return the target encoding of the categorical inputs, or None if all inputs are numeric."""
        columns = [column for column in self.inputs if not self.is_number(column, schema)]
        names = Target.model_fields.keys() & Edlt.model_fields.keys()
        shared = {name: getattr(self, name) for name in names if not name.startswith(("in", "out"))}
        # The fit renders the training rows out of fold, even if rows='new' applies to later transforms.
        shared["rows"] = "auto"
        return Target(inputCols=columns, maxCollectedLevels=None, **shared) if columns else None

    def statistics(self, state: FitState) -> list[Statistic]:
        if target := self._get_target_encoding(state.schema):
            return target.statistics(state)
        return [LabelSummary(self.get_label(state.schema)), self._build_moments(self._create_sources(state), state)]

    def get_frozen_statistics(self, state: FitState) -> list[Statistic]:
        return [statistic for statistic in self.statistics(state) if isinstance(statistic, Moments)]

    def get_cross_fits(self, state: FitState) -> list[CrossFitConfig]:
        return target.get_cross_fits(state) if (target := self._get_target_encoding(state.schema)) else []

    def requires_row_numbers(self, state: FitState) -> bool:
        return bool((target := self._get_target_encoding(state.schema)) and target.requires_row_numbers(state))

    def _create_sources(self, state: FitState) -> list[Feature]:
        """Return a numeric feature for each input: its target encoding, or the column itself."""
        target = self._get_target_encoding(state.schema)
        encoded = {feature.column: feature for feature in target.features(state)} if target else {}
        for column, feature in encoded.items():
            # A single level has no signal, and min-max scaling would amplify the noise between its folds.
            if feature.level_values[0].vocabulary.size <= 2:
                encoded[column] = replace(feature, leakage_policy=None)
        return [encoded.get(column) or Feature(column, NumericKernel(column)) for column in self.inputs]

    def _build_moments(self, sources: list[Feature], state: FitState) -> Moments:
        label, names = self.get_label(state.schema), _list_feature_names(sources)
        _check_feature_count(len(names))
        digest = compute_digest(names, label.name, self.is_partitioned)
        if target := self._get_target_encoding(state.schema):
            settings = self.smoothing, self.minCount, self.maxLevels, self.labelType, self.positiveLabel
            digest = compute_digest(digest, target.inputs, target.get_cross_fit(state).name, *settings)
        return Moments(digest, list(map(get_training_kernel, sources)), names, label, self.is_partitioned)

    def _get_layout_name(self, moments: Moments) -> str:
        settings = self.layout, self.maxFeatures, self.seed, self.labelType, self.positiveLabel
        return f"layout/{compute_digest(moments.name, *settings)}"

    def solve(self, solver: Solver) -> None:
        targets, frozen = self.get_targets(solver.state), solver.frozen
        moments = self._build_moments(self._create_sources(solver.state), solver.state)
        parts = MomentSums.from_table(frozen.add_table(moments.name, lambda: frozen.compute_statistic(moments)))

        def solve_layout() -> pa.Table:
            codes = {name: float(name in targets.target_classes) for name in targets.classes}
            if targets.type == "multiclass":
                codes = {name: float(position) for position, name in enumerate(targets.classes)}
            matrices = [part.get_correlations(codes) for part in parts]
            correlations = np.average(matrices, 0, [part.weights[-1] for part in parts])
            return pa.table({"features": to_list_array(self._build_layout(correlations))})

        frozen.add_table(self._get_layout_name(moments), solve_layout)

    def features(self, state: FitState) -> list[Feature]:
        moments = self._build_moments(sources := self._create_sources(state), state)
        layout = to_matrix(state.frozen.get_table(self._get_layout_name(moments))["features"])
        indices, pixels = np.unique(layout, return_inverse=True)
        sums = MomentSums.merge(MomentSums.from_table(state.frozen[moments]))
        renderer = ImageRenderer(indices, sums.low[indices], sums.high[indices], sums.mean[indices], pixels)
        policy = next((source.leakage_policy for source in sources if source.leakage_policy), None)
        training_kernel = ImageKernel(renderer, [(source.leakage_policy or source).kernel for source in sources])
        kernel = ImageKernel(renderer, [source.kernel for source in sources])
        names = partial(_list_pixel_names, layout, moments.feature_names)
        values = [level_values for source in sources for level_values in source.level_values]
        image = Feature(self.inputs[0], kernel, layout.size, element_names=names, level_values=values)
        policy = policy and LeakagePolicy(policy.matcher, self.rows, training_kernel)
        return [replace(image, leakage_policy=policy, shape=layout.shape)]

    def _build_layout(self, correlations: np.ndarray) -> np.ndarray:
        """Return the feature index of each pixel. The last row and column of `correlations` belong to the label."""
        max_count = min(self.maxFeatures, layouts.TILE_LENGTH) if self.layout == "tiled" else self.maxFeatures
        kept = np.sort(layouts.rank_features(correlations[-1, :-1])[:max_count])
        first_row = layouts.rank_features(correlations[-1, kept])
        builders = {
            "edlt": lambda: layouts.build_edlt_layout(correlations[np.ix_(kept, kept)], first_row),
            "random": lambda: layouts.build_random_layout(len(kept), self.seed),
            "label": lambda: np.tile(first_row, (len(kept), 1)),
            "tiled": lambda: layouts.build_tiled_layout(len(kept)),
        }
        return kept[builders[self.layout]()]


def get_training_kernel(source: Feature) -> Kernel:
    """Return the kernel of `source` for the fit's input, in which every row is a training row."""
    if not (policy := source.leakage_policy):
        return source.kernel
    return MatchingKernel(policy.kernel, policy.matcher.create_training_matcher())


def _list_pixel_names(layout: np.ndarray, feature_names: list[str]) -> list[str]:
    return [f"{row}_{column}_{feature_names[index]}" for (row, column), index in np.ndenumerate(layout)]


def _list_feature_names(sources: list[Feature]) -> list[str]:
    names = []
    for source in sources:
        names += [f"{source.column}_{name}" for name in source.get_element_names() or []] or [source.column]
    return names


def _check_feature_count(count: int) -> None:
    if count > MAX_FEATURES:
        raise CatsparkError(f"inputCols yields {count:,} features, and at most {MAX_FEATURES:,} are allowed; use fewer")
