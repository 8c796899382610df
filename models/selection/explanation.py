"""Reporting the encoders of each column of a fitted table, as a DataFrame and as a job file."""

from collections import defaultdict
from typing import Any

import pandas as pd
import yaml

from ..base.encoding import Encoding
from ..base.fit_state import FROZEN_PREFIX, FitState
from ..base.registry import get_encoder_types
from .chooser import SELECTION_TABLE

_SELECTION_PARAMS = {"encoders", "inputCols", "downstream", "overrides"}


def explain_selection(encoding: Encoding, state: FitState) -> pd.DataFrame:
    encoders = defaultdict(list)
    for part in encoding.get_parts():
        for column in part.inputs:
            encoders[column].append(part.name)
    table = state.tables.get(SELECTION_TABLE, state.tables.get(FROZEN_PREFIX + SELECTION_TABLE))
    reasons = {row["column"]: (row["holds"], row["why"]) for row in ([] if table is None else table.to_pylist())}
    reasons |= {column: ("", "as given") for column in encoders if column not in reasons}
    records = [(name, column_type, ", ".join(encoders[name]), why) for name, (column_type, why) in reasons.items()]
    return pd.DataFrame(records, columns=["column", "holds", "encoders", "why"])


def format_job_file(encoding: Encoding, keys: dict[str, Any]) -> str:
    types, encoders = {name: short_name for short_name, name in get_encoder_types().items()}, []
    for child in getattr(encoding, "encoders", [encoding]):
        params = child.get_explicit_params()
        columns = {"columns": params.pop("inputCols")} if "inputCols" in params else {}
        encoders.append({"type": types[child.name], **columns, **params})
    table_params = encoding.get_explicit_params() if hasattr(encoding, "encoders") else {}
    shared = {name: value for name, value in table_params.items() if name not in _SELECTION_PARAMS}
    job = keys | shared | {"encoders": encoders}
    return yaml.safe_dump(job, sort_keys=False, default_flow_style=None, width=120, allow_unicode=True)
