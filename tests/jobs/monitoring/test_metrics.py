"""The file that `--metrics` writes."""

import pytest

from catspark.jobs.cli import main


def test_metrics_do_not_overwrite_other_file(tmp_path):
    (path := tmp_path / "visits.csv").write_text("id\n1\n")
    with pytest.raises(SystemExit, match="is not a catspark metrics file"):
        main(["versions", f"--model={tmp_path}/model", f"--metrics={path}"])
    assert path.read_text() == "id\n1\n"
