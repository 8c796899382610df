"""The application that spark-submit runs. Its arguments are those of the `catspark` command."""

from catspark.jobs.cli import main

if __name__ == "__main__":
    main()
