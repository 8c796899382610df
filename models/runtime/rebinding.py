"""Applying the tables of a fit to other input columns."""

from dataclasses import replace

from ..base.encoding import Encoding
from ..base.fit_state import FROZEN_PREFIX, FitState
from ..base.shared_vocabulary import VocabularyEncoding
from ..data.interactions import INTERACTION_SEPARATOR
from ..data.schema import Schema


def rebind_inputs(fitted: Encoding, encoding: Encoding, state: FitState) -> FitState:
    """Return `state` with the tables of the inputs of `fitted` under the names that the inputs of `encoding` need."""
    if not (isinstance(fitted, VocabularyEncoding) and isinstance(encoding, VocabularyEncoding)):
        return state
    if encoding.inputs == fitted.inputs:
        return state
    # Other params keep their fitted values here, so that a change to one of them still requires a new fit.
    renamed, schema = fitted.model_copy(update={"inputCol": None, "inputCols": encoding.inputs}), state.schema
    old_names, fields = dict[str, str](), list(schema.fields)
    for index, column in enumerate(renamed.inputs):
        table_names = renamed.list_input_tables(column, schema)
        has_tables = column not in fitted.inputs and not fitted.sharedVocabulary and table_names[0] in state.tables
        if has_tables or (source := _find_source_column(fitted, renamed.inputs, index)) is None:
            continue
        if renamed.get_positional_params(column) != fitted.get_positional_params(source):
            continue
        for new_name, old_name in zip(table_names, fitted.list_input_tables(source, schema)):
            old_names |= {prefix + new_name: prefix + old_name for prefix in ("", FROZEN_PREFIX)}
        if column not in schema and source in schema and INTERACTION_SEPARATOR not in column:
            fields.append(replace(schema[source], path=(column,)))  # The column is converted as its source would be.
    moved_names = set(old_names.values())
    tables = {name: table for name, table in state.tables.items() if name not in moved_names}
    tables |= {name: state.tables[old_name] for name, old_name in old_names.items() if old_name in state.tables}
    return replace(state, schema=Schema(tuple(fields)), tables=tables)


def _find_source_column(fitted: VocabularyEncoding, inputs: list[str], index: int) -> str | None:
    """Return the fitted input whose vocabulary `inputs[index]` uses, or None if that is ambiguous."""
    if inputs[index] in fitted.inputs:
        return inputs[index]
    if len(fitted.vocabulary_groups) == 1:
        return fitted.inputs[0]
    is_replacement = len(inputs) == len(fitted.inputs) and fitted.inputs[index] not in inputs
    return fitted.inputs[index] if is_replacement else None
