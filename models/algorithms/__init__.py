"""The numerical algorithms behind the encodings, with one package per family."""
