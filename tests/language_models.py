"""The language models of the tests: a pretrained one from the hub, and a tiny one that loads at once."""

import string
from functools import cache

import numpy as np

HUB_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
TEXTS = ["Police Officer", "bus driver 7", "", "  Médecin généraliste 医生", "a librarian " * 200, "x", "Nurse, RN"]


def write_static_model(directory):
    """Write a model that averages random character vectors, so its results do not depend on the batch."""
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer, models

    vocabulary = {character: index for index, character in enumerate(["<unk>", *string.printable])}
    weights = np.random.default_rng(0).normal(size=(len(vocabulary), 8)).astype(np.float32)
    layer = StaticEmbedding(Tokenizer(models.BPE(vocabulary, [], unk_token="<unk>")), weights)
    SentenceTransformer(modules=[layer], device="cpu").save(str(directory), create_model_card=False)
    return str(directory)


@cache
def load_reference(model):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(model, device="cpu")


def embed_with_reference(model, texts):
    return load_reference(model).encode(texts)
