"""Embeddings from co-occurrence: token sentences, pair counts, word2vec, and selection of the dimension."""
