"""Building the features of a solved fit state, and assembling them into outputs."""

from collections.abc import Iterator

from ..base.encoding import ColumnEncoding, Encoding
from ..base.feature import Feature
from ..base.fit_state import FitState
from ..base.list_layouts import create_list_output, reject_ragged_features
from ..base.outputs import Output
from ..core.errors import prefix_errors


def build_features(part: ColumnEncoding, state: FitState) -> list[Feature]:
    with prefix_errors(part.name):
        state = state.with_sample(part.get_sample(state.schema))
        return part.features(state.frozen if part.freeze_mode == "all" else state)


def _name_features(part: ColumnEncoding, features: list[Feature]) -> Iterator[tuple[str, Feature]]:
    for name, feature in zip(part.get_feature_names(), features):
        yield name, feature
        if feature.lengths:
            yield f"{name}_length", feature.lengths


def assemble_outputs(
    encoding: Encoding, parts: list[ColumnEncoding], features_by_part: list[list[Feature]]
) -> Iterator[Output]:
    """Yield one output for an assembled encoding, or else one for each assembled part and each other feature."""
    all_features: list[tuple[str, Feature]] = []
    for part, features in zip(parts, features_by_part):
        with prefix_errors(part.name):
            named_features = list(_name_features(part, features))
            if encoding.is_assembled or part.is_assembled:
                reject_ragged_features(features)
            if encoding.is_assembled:
                all_features += named_features
            elif part.is_assembled:
                yield Output.from_features(part.output_name, named_features, part.outputType, assembled=True)
            else:
                for name, feature in named_features:
                    if feature.list_format:
                        yield create_list_output(name, feature, part.outputType)
                    else:
                        yield Output.from_features(name, [(name, feature)], part.outputType, assembled=False)
    if all_features:
        with prefix_errors(encoding.name):
            yield Output.from_features(encoding.output_name, all_features, encoding.outputType, assembled=True)
