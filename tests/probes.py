"""Transform plans that report on their input batches. Spark workers import them from this module."""

import pyarrow as pa

from catspark.models.data.batch import RequiredInputs


class BatchSizeProbe:
    required_inputs, values_per_row = RequiredInputs.from_columns(values=["c"]), 1000

    def run(self, batch):
        return [pa.array([batch.size] * batch.size)]
