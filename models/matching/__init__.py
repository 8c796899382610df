"""Identification of training rows, so that supervised encoders can exclude each row's label from its encoding."""
