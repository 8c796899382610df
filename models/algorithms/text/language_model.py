"""Applying a pretrained language model to the texts of a batch. Importing this module does not import torch."""

from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock

import numpy as np
import pandas as pd
import pyarrow as pa
from cachetools import LRUCache

from ...base.kernels import Block
from ...base.params import Device
from ...core.errors import require_module
from ...core.hashing import compute_digest
from ...data.batch import Batch, RequiredInputs
from ...matching.row_matcher import TrainingRows
from .model_archive import load_archived_model
from .vector_cache import VectorCache, get_executor_directory

_BATCH_TOKENS = {"cpu": 1024, "cuda": 2**15}
"""The approximate number of tokens in one forward pass, by device type."""
_CHUNK_TEXTS = {"cpu": 512, "cuda": 8192}
"""The number of texts that a process claims at once, by device type."""
_CHARACTERS_PER_TOKEN = 4


@dataclass(frozen=True)
class LanguageModel:
    """An archived model with its settings. Equal instances share one loaded model in each process."""

    archive: np.ndarray = field(compare=False)
    digest: str
    width: int
    prefix: str | None
    device: Device
    half: bool

    def embed_texts(self, texts: list[str], gpus: tuple[str, ...]) -> np.ndarray:
        """Return a float32 vector for each of `texts`. `gpus` holds the addresses that Spark assigned to the task."""
        if not texts:
            return np.zeros((0, self.width), np.float32)
        with _lock:
            if (loaded := _loaded_models.get((self, gpus))) is None:
                loaded = _loaded_models[self, gpus] = _LoadedModel(self, gpus)
            return loaded.cache.get_vectors(texts, loaded.compute_vectors, _CHUNK_TEXTS[loaded.device.type])


class _LoadedModel:
    def __init__(self, source: LanguageModel, gpus: tuple[str, ...]) -> None:
        require_module("sentence_transformers", "text")
        from ..neural.devices import choose_device

        self.device, self.prefix = choose_device(source.device, gpus), source.prefix
        directory, is_half = get_executor_directory(), source.half and self.device.type == "cuda"
        model = load_archived_model(source.archive, directory)
        self.model = (model.half() if is_half else model).to(self.device)
        file_name = f"catspark-{compute_digest(source.digest, source.prefix, self.device.type, is_half)}.sqlite"
        self.cache = VectorCache(Path(directory, file_name) if directory else None, source.width)

    def compute_vectors(self, texts: list[str]) -> np.ndarray:
        """Return the vectors of `texts`. sentence-transformers sorts them by length before it forms batches."""
        token_count = min(max(map(len, texts)) // _CHARACTERS_PER_TOKEN + 3, self.model.max_seq_length or np.inf)
        batch_size = max(int(_BATCH_TOKENS[self.device.type] // token_count), 1)
        options = {"prompt": self.prefix, "batch_size": batch_size, "show_progress_bar": False}
        # A tensor stays on the device between batches, so tokenizing one batch overlaps with computing the last.
        return self.model.encode(texts, convert_to_tensor=True, **options).float().cpu().numpy()


_loaded_models: LRUCache[tuple[LanguageModel, tuple[str, ...]], _LoadedModel] = LRUCache(maxsize=4)
_lock = Lock()
"""Neither the tokenizers nor the caches are thread-safe."""


@dataclass(frozen=True)
class LanguageModelKernel:
    column: str
    model: LanguageModel
    projection: np.ndarray | None
    """For PCA, a row for each element of the model's vectors: its mean, followed by its weight in each component."""

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.from_columns(values=[self.column])

    def encode(self, batch: Batch, training_rows: TrainingRows | None = None) -> Block:
        levels = batch.get_levels(self.column)
        codes, used = pd.factorize(levels.codes)  # A Parquet dictionary can hold values of other batches.
        return self.compute_vectors(levels.text.take(used), batch.gpus).take(codes, axis=0)

    def compute_vectors(self, texts: pa.Array, gpus: tuple[str, ...]) -> np.ndarray:
        """Return the output for each of `texts`, which is zeros for a null."""
        vectors = self.model.embed_texts(texts.drop_null().to_pylist(), gpus)
        if self.projection is not None:
            vectors = (vectors - self.projection[:, 0]) @ self.projection[:, 1:]
        result = np.zeros((len(texts), vectors.shape[1]), np.float32)
        result[texts.is_valid().to_numpy(zero_copy_only=False)] = vectors
        return result
