from ..models import encodings
from .engine.stages import EncoderTransformer


class EmbeddingLookup(EncoderTransformer, encoding=encodings.EmbeddingLookup):
    """Looks up each key's vector in a pretrained table, on the task's GPU if it has one.

    The items of an array, a map or delimited text are pooled into one vector. A key that is not in the table gets the
    table's reserved row if there is one, and otherwise zeros. A table is a file, a DataFrame or an Arrow table,
    and a saved stage includes it.

    >>> import pathlib, tempfile
    >>> path = pathlib.Path(tempfile.mkdtemp(), "drinks.txt")
    >>> _ = path.write_text("tea 1 0\\ncoffee 0 1")
    >>> orders = spark.createDataFrame([(["tea", "coffee"],)], ["drinks"])
    >>> EmbeddingLookup(inputCol="drinks", tables=[str(path)]).transform(orders).first().drinks_embedding
    DenseVector([0.5, 0.5])
    """
