"""Rows as sentences of tokens, and their co-occurrence counts. A token is a level index plus its input's offset."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import coo_array, csr_array

from ...core.errors import CatsparkError
from ...core.hashing import mix_bits
from ...data.batch import Batch, RequiredInputs
from ...statistics.base import Statistic
from ..embeddings.bags import BagBuilder

MAX_BASKET_SIZE, MAX_PAIRS = 2000, 50_000_000
NO_PAIRS_MESSAGE = "no row holds two items, so no pair co-occurs; use more columns or arrays, or set separator"


@dataclass(frozen=True)
class SentenceBuilder:
    bag_builders: list[BagBuilder]
    offsets: np.ndarray
    """The first token of each input, followed by the token count."""
    window: int | None
    """If set, each value is a sequence. If None, all items of a row form one basket."""

    @property
    def required_inputs(self) -> RequiredInputs:
        return RequiredInputs.union(builder.required_inputs for builder in self.bag_builders)

    def get_tokens(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """Return the sentence index of each token, in ascending order, and the tokens."""
        index_parts, tokens = [], []
        for position, (builder, offset) in enumerate(zip(self.bag_builders, self.offsets)):
            lists = builder.build_bags(batch).to_row_lists()
            first_sentence = position * batch.size if self.window else 0
            index_parts.append(pc.list_parent_indices(lists).to_numpy() + first_sentence)
            tokens.append(lists.flatten().to_numpy() + offset)
        order = np.argsort(sentences := np.concatenate(index_parts), kind="stable")
        if not self.window and (max_size := np.bincount(sentences).max(initial=0)) > MAX_BASKET_SIZE:
            raise CatsparkError(f"a row has {max_size:,} items, but the limit is {MAX_BASKET_SIZE:,}; set window")
        return sentences[order], np.concatenate(tokens)[order]

    def build_examples(self, batch: Batch) -> pa.Table:
        sentence_ids, tokens = self.get_tokens(batch)
        offsets = np.append(np.flatnonzero(np.diff(sentence_ids, prepend=-1)), len(sentence_ids))
        positions = np.arange(len(tokens)) - np.repeat(offsets[:-1], np.diff(offsets))
        keys = np.add.reduceat(mix_bits(tokens + (positions << 32) + 1), offsets[:-1])
        sentences = pa.ListArray.from_arrays(offsets.astype(np.int32), tokens.astype(np.int32))
        return pa.table({"key": keys, "tokens": sentences}).filter(np.diff(offsets) > 1)


@dataclass(frozen=True)
class PairCounts(Statistic):
    """Co-occurrence counts (`times`) and sums of inverse distances (`nearness`) of token pairs.

    `key` holds the smaller token in its high 32 bits and the larger one in its low 32 bits.
    """

    sentences: SentenceBuilder
    token_subset: np.ndarray | None = None
    """The tokens to count, or None for all."""

    name = "pairs"

    @property
    def required_inputs(self) -> RequiredInputs:
        return self.sentences.required_inputs

    def summarize(self, batch: Batch) -> pa.Table:
        (sentence_ids, tokens), size = self.sentences.get_tokens(batch), self.sentences.offsets[-1]
        mask = np.ones(len(tokens), bool) if self.token_subset is None else np.isin(tokens, self.token_subset)
        if not self.sentences.window:
            incidence = csr_array((np.ones(mask.sum()), (sentence_ids[mask], tokens[mask])), (batch.size, size))
            return _to_pair_table((incidence.T @ incidence).tocoo(), distance=1)
        parts = []
        for distance in range(1, self.sentences.window + 1):
            is_pair = (sentence_ids[distance:] == sentence_ids[:-distance]) & mask[distance:] & mask[:-distance]
            pairs = tokens[distance:][is_pair], tokens[:-distance][is_pair]
            matrix = csr_array((np.ones(is_pair.sum()), pairs), (size, size))
            parts.append(_to_pair_table((matrix + matrix.T).tocoo(), distance))
        return self.merge(pa.concat_tables(parts))

    def merge(self, parts: pa.Table) -> pa.Table:
        if len(merged := super().merge(parts)) > MAX_PAIRS:
            raise CatsparkError(f"over {MAX_PAIRS:,} pairs occur; lower maxLevels, or use method='skipgram'")
        return merged


def _to_pair_table(matrix: coo_array, distance: int) -> pa.Table:
    upper = matrix.row < matrix.col
    keys, counts = matrix.row[upper].astype(np.int64) << 32 | matrix.col[upper], matrix.data[upper]
    return pa.table({"key": keys, "times": counts, "nearness": counts / distance})


def unpack_pairs(pairs: pa.Table) -> tuple[np.ndarray, np.ndarray]:
    if not len(pairs):
        raise CatsparkError(NO_PAIRS_MESSAGE)
    return np.divmod(pairs["key"].to_numpy(), 2**32)
