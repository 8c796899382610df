"""The worker daemon of jobs, with the optional libraries preloaded, to save seconds of imports in each worker."""

import gensim.models  # noqa: F401
import sentence_transformers  # noqa: F401
import torch._dynamo  # noqa: F401

import catspark.models.networks  # noqa: F401
from catspark.jobs.daemon import main

if __name__ == "__main__":
    main()
