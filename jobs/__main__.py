"""The entry point of `python -m catspark.jobs`."""

from .cli import main

main()
