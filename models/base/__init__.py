"""The building blocks of an encoding: params, base classes, fit state, vocabularies, kernels and outputs."""
