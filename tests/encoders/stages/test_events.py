"""Events that are Spark frames or tables."""

import pytest
from helpers import collect_matrix, to_dense
from numpy.testing import assert_allclose
from synthetic_data import count_codes_naively, create_code_counter, create_patient_events

from catspark import CatsparkError, CodeCountEncoderModel
from catspark.models import load


def test_event_frame_is_joined_and_can_be_replaced_after_loading(spark, tmp_path):
    rows, events = create_patient_events()
    frame, event_frame = spark.createDataFrame(rows), spark.createDataFrame(events.astype({"patient": float}))
    model = create_code_counter(events=event_frame).fit(frame)
    expected = count_codes_naively(rows, events, model.featureNames())
    assert_allclose(collect_matrix(model.transform(frame), ["code_counts"]), expected, atol=1e-9)
    model.save(str(tmp_path / "model"))

    loaded = CodeCountEncoderModel.load(str(tmp_path / "model")).setEvents(event_frame.where("code != 1"))
    expected_filtered = count_codes_naively(rows, events[events["code"] != 1], model.featureNames())
    assert_allclose(collect_matrix(loaded.transform(frame), ["code_counts"]), expected_filtered, atol=1e-9)
    with pytest.raises(CatsparkError, match="events='missing' was not found in this session; call setEvents"):
        loaded.setEvents({"table": "missing"}).transform(frame)

    local_model = load(tmp_path / "model")
    with pytest.raises(CatsparkError, match=r"cannot be read here.*withParams\(events="):
        local_model.matrix(rows)
    assert_allclose(to_dense(local_model.withParams(events=events).matrix(rows)), expected, atol=1e-9)
