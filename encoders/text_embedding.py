from ..models.encodings import TextEmbedding
from .engine.stages import Encoder, EncoderModel


class TextEmbeddingEncoderModel(EncoderModel, encoding=TextEmbedding):
    """A fitted `TextEmbeddingEncoder`, which contains a copy of the language model."""

    def getPinnedRevision(self) -> str | None:
        """Return the commit hash of the hub model that the fit copied, or None for a model from a directory."""
        encoding = self.local.encoding
        assert isinstance(encoding, TextEmbedding)
        return encoding.get_pinned_revision(self.local.state.frozen)


class TextEmbeddingEncoder(Encoder[TextEmbeddingEncoderModel], model=TextEmbeddingEncoderModel):
    """Encodes each text by its meaning, with a pretrained sentence-transformers model, on the task's GPU if it has one.

    The fit copies the language model into the fitted stage, and reads the input only if `dim` requests PCA. Each
    executor embeds a distinct text once. A null gets zeros. For misspellings and codes, `StringEncoder` is far faster.

    >>> jobs = spark.createDataFrame([("physician",), ("doctor",), ("bus driver",)], ["job"])
    >>> model = TextEmbeddingEncoder(inputCol="job").fit(jobs)
    >>> physician, doctor, driver = model.local.matrix(jobs.toPandas())
    >>> bool(physician @ doctor > physician @ driver)
    True
    """
