"""Proving that some columns of a frame are unchanged columns of Parquet files, and whether it has all their rows.

The proof is Spark's own physical plan. A limit, join, edit, cache or mask adds a node or an expression to it, and
so does a filter of any origin. Any plan that is not recognized is rejected.
"""

import re
from collections.abc import Iterable, Set
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import pyarrow.compute as pc
import pyarrow.parquet as pq
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from ....models.core.filesystem import to_local_path
from ..transport.columns import quote_name
from .routes import RouteUnavailableError

_LINEAR_TREE = re.compile(
    r"== Physical Plan ==\n([ +*-]*(Project|ColumnarToRow|Filter|Sample) \(\d+\)\n)*[ +*-]*Scan parquet .*\(1\)\n"
)
_NOT_A_SCAN = "the frame is not a plain or filtered scan of Parquet or Delta"
_SCAN_PROPERTIES = {"Output", "Batched", "Location", "ReadSchema"}
_FILTER_PROPERTIES = {"PartitionFilters", "PushedFilters"}
COLUMN_MAPPING, DELETION_VECTORS = "columnMapping.physicalName", "deletionVectors"


@dataclass(frozen=True)
class ScanProof:
    names: frozenset[str]
    """The top-level columns that are unchanged columns of the files."""
    delta_root: str | None
    """The URI of the table, or None for Parquet."""
    is_filtered: bool
    """Whether the frame may lack some rows of the files, so that only Spark can tell which it has."""
    keeps_order: bool
    """Whether the rows stay in file order when all columns are computed. A window column would shuffle them."""


def prove_scan(frame: DataFrame, names: Set[str]) -> ScanProof:
    """Return how `frame` reads at least the top-level columns `names`, or raise `RouteUnavailableError`."""
    tree, *nodes = _explain(frame)
    if "Scan parquet" not in tree or re.search("Join|InMemoryRelation|Union", tree):
        raise RouteUnavailableError(_NOT_A_SCAN)
    keeps_order = not re.search("Exchange|Sort", tree)
    with suppress(RouteUnavailableError):
        if names <= (proof := _read_proof(frame.columns, keeps_order, tree, *nodes)).names:
            return proof
    # Without the other columns, the plan loses the nodes that compute them.
    selected = frame.select([F.col(quote_name(name)) for name in sorted(names)])
    if not names <= (proof := _read_proof(names, keeps_order, *_explain(selected))).names:
        raise RouteUnavailableError("a required column is a partition column")
    return proof


def _explain(frame: DataFrame) -> list[str]:
    """Return the tree of the physical plan, followed by the description of each node from the leaves up."""
    # Dropping the query's temporary view would uncache an equal plan of the user's, so the view is made unique.
    marker = f"catspark_{uuid4().hex}"
    view, query = frame.withColumn(marker, F.lit(marker)), f"EXPLAIN FORMATTED SELECT * EXCEPT ({marker}) FROM {{view}}"
    try:
        plan = frame.sparkSession.sql(query, view=view).collect()[0][0]
    except AnalysisException:
        raise RouteUnavailableError("Spark cannot explain the frame as a view") from None
    return re.split(r"\n+(?=\(\d+\) )", plan.strip())


def _read_proof(names: Iterable[str], keeps_order: bool, tree: str, *nodes: str) -> ScanProof:
    """Return the proof for a plan whose output columns are `names`."""
    if not _LINEAR_TREE.fullmatch(tree + "\n"):
        raise RouteUnavailableError(_NOT_A_SCAN)
    scan, *others = (dict(re.findall(r"^(\w+)(?: \[\d+])?: (.*)$", node, re.MULTILINE)) for node in nodes)
    if scan.keys() - _FILTER_PROPERTIES != _SCAN_PROPERTIES:
        raise RouteUnavailableError("the scan has buckets or unknown properties")
    # An attribute has a unique id, so one that the scan outputs and that no alias redefines is unchanged.
    outputs = [node["Output"][1:-1] + "," for node in (scan, *others) if "Output" in node]
    scanned, returned = (set(output[:-1].split(", ")) for output in (outputs[0], outputs[-1]))
    if not returned <= scanned or any(f" AS {name}," in output for output in outputs for name in returned):
        raise RouteUnavailableError("a required column is computed or renamed")
    index_type, _, locations = scan["Location"].partition(" ")
    if index_type not in ("InMemoryFileIndex", "PreparedDeltaFileIndex"):
        raise RouteUnavailableError(f"the files are listed by a {index_type}")
    stored_names = frozenset(name for name in names if any(f"{mark}{name}:" in scan["ReadSchema"] for mark in "<,"))
    is_filtered = scan.keys() != _SCAN_PROPERTIES or bool(re.search(r"(Filter|Sample) \(\d+\)\n", tree))
    delta_root = locations[1:-1] if index_type == "PreparedDeltaFileIndex" else None
    return ScanProof(stored_names, delta_root, is_filtered, keeps_order)


def find_delta_features(root_uri: str) -> set[str]:
    """Return which of `COLUMN_MAPPING` and `DELETION_VECTORS` any readable version of the table has.

    A frame may read an earlier version, and every version is built from the commits and checkpoints in the log.
    """
    root = to_local_path(root_uri)
    if not root or not (log := Path(root, "_delta_log")).is_dir():
        raise RouteUnavailableError("the Delta log is not on the local file system")
    paths = (*log.rglob("*.json"), *log.glob("*.checkpoint*.parquet"))
    texts = (path.read_text() if path.suffix == ".json" else _read_checkpoint_metadata(path) for path in paths)
    return {feature for text in texts for feature in (COLUMN_MAPPING, DELETION_VECTORS) if feature in text}


def _read_checkpoint_metadata(path: Path) -> str:
    actions = pq.read_table(path, columns=["protocol", "metaData"])
    return str([pc.drop_null(column).to_pylist() for column in actions.columns])
