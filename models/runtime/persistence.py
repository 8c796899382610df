"""The saved format: a JSON manifest under `metadata/`, and Parquet tables in the directory that it names.

A save writes new tables, then adds its manifest, and only then deletes the previous files. Readers take the manifest
with the highest `generation`, so a save that fails at any point leaves a complete model.
"""

import re
import time
from collections.abc import Set
from contextlib import suppress
from random import SystemRandom
from uuid import uuid4

from ..base.fit_state import FitState
from ..core.errors import CatsparkError, format_values
from ..core.filesystem import StoragePath, delete_if_empty
from .manifest import FORMAT_VERSION, Manifest, parse_manifest, serialize_manifest
from .saved_tables import write_state

PREPARED_DIRECTORY = "prepared"
"""The directory that holds the manifest of a job's version while the job commits its output."""


class ConcurrentWriteError(CatsparkError):
    """Another process wrote to the same location. A retry can succeed."""


def list_version_numbers(directory: StoragePath) -> list[int]:
    """Return the version numbers of a job's model in ascending order. The last version may be incomplete."""
    return sorted(int(name[1:]) for name in directory.list_names() if re.fullmatch(r"v[1-9]\d*", name))


def open_model(directory: StoragePath, version: int | None = None) -> tuple[StoragePath, Manifest]:
    if version is None and (manifest := read_latest_manifest(directory)):
        return directory, manifest
    numbers = list_version_numbers(directory)
    for number in reversed(numbers):
        version_directory = directory.child(f"v{number}")
        if version in (None, number) and (manifest := read_latest_manifest(version_directory)):
            return version_directory, manifest
        # An output refers to its version from its commit, which precedes the publication of the version.
        if version == number and (manifest := read_latest_manifest(version_directory, PREPARED_DIRECTORY)):
            return version_directory, manifest
    if version and numbers:
        raise CatsparkError(f"the model {directory.path} has no version {version}; it has {format_values(numbers)}")
    raise CatsparkError(f"there is no saved catspark model at {directory.path}; check the path, or fit one first")


def read_latest_manifest(directory: StoragePath, directory_name: str = "metadata") -> Manifest | None:
    metadata = directory.child(directory_name)
    manifests = (parse_manifest(line, metadata.child(name).path) for name, line in metadata.read_lines().items())
    return max(filter(None, manifests), key=lambda manifest: manifest["generation"], default=None)


def write_model_data(directory: StoragePath, stage: Manifest, state: FitState | None, generation: int = 1) -> Manifest:
    """Write the tables into the subdirectory `stage["data"]`, and return the manifest that would publish them."""
    manifest = {"formatVersion": FORMAT_VERSION, "generation": generation, **stage}
    return manifest | (write_state(directory.child(manifest["data"]), state) if state else {})


def create_data_name() -> str:
    return f"data-{uuid4().hex}"


def save_model(directory: StoragePath, stage: Manifest, state: FitState | None, overwrite: bool = False) -> None:
    """Save `stage` and `state` to `directory`. Of two concurrent saves, at most one succeeds."""
    metadata, data_name = directory.child("metadata"), create_data_name()
    earlier_names = directory.list_names()
    earlier_manifests = metadata.read_lines() if earlier_names else {}
    # A killed save leaves tables without a manifest.
    is_unused = not earlier_manifests and all(re.fullmatch(r"data-[0-9a-f]{32}|metadata", n) for n in earlier_names)
    if not (overwrite or is_unused):
        raise CatsparkError(f"{directory.path} exists already; use write().overwrite().save(path) to replace it")
    generations = [int(n) for line in earlier_manifests.values() for n in re.findall(r'"generation": (\d+)', line)]
    if sum(name.startswith("data-") for name in earlier_names) > len(earlier_manifests):
        metadata.child("_temporary").delete()  # Spark's next write would publish the manifest of a killed save.
    try:
        manifest = write_model_data(directory, stage | {"data": data_name}, state, max(generations, default=0) + 1)
        _publish_manifest(metadata, manifest, earlier_manifests.keys())
    except BaseException:
        with suppress(Exception):
            _withdraw_manifest(metadata, data_name)
            directory.child(data_name).delete()
            delete_if_empty(metadata)
            delete_if_empty(directory)
        raise
    for name in earlier_manifests:
        metadata.child(name).delete()
    for name in set(earlier_names) - {"metadata"}:
        directory.child(name).delete()


def _publish_manifest(metadata: StoragePath, manifest: Manifest, earlier_names: Set[str]) -> None:
    """Add the manifest and then list the others, so that of two concurrent saves at least one sees the other.

    Spark offers no atomic create-if-absent. If both see each other, both withdraw and retry after a random delay.
    """

    def list_new_manifests() -> list[str]:
        return [line for name, line in metadata.read_lines().items() if name not in earlier_names]

    while not list_new_manifests():
        start_time = time.monotonic()
        metadata.add_line(serialize_manifest(manifest))
        if {manifest["data"] in line for line in list_new_manifests()} == {True}:
            return
        _withdraw_manifest(metadata, manifest["data"])
        time.sleep(SystemRandom().uniform(1, 4) * (time.monotonic() - start_time))
    raise ConcurrentWriteError(f"another process saved a model to {metadata.path.rpartition('/')[0]} first; try again")


def _withdraw_manifest(metadata: StoragePath, data_name: str) -> None:
    for name, line in metadata.read_lines().items():
        if data_name in line:
            metadata.child(name).delete()
