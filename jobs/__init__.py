"""The batch job: command line, job files, and reading and writing tables."""
