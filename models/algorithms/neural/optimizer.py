"""The update of a network's weights from its gradients, on one worker or several. It never waits for a GPU."""

from .backend import distributed, functional, nn, torch
from .devices import use_deterministic_algorithms

_ADAGRAD_RATE = _ADAGRAD_SUM = 0.1
"""Adagrad's rate and initial sum of squares. The sum shrinks the updates of rare levels, as smoothing does."""


class NetworkOptimizer:
    """Adam for the dense layers and Adagrad for the tables, on the sum of the gradients of all workers.

    `DistributedDataParallel` cannot replace this class, since NCCL does not reduce sparse gradients.
    """

    def __init__(self, network: nn.Module, learning_rate: float, is_distributed: bool) -> None:
        embeddings = (layer for layer in network.modules() if isinstance(layer, nn.Embedding) and layer.sparse)
        self.tables = {layer.weight: TableAdagrad(layer.weight.detach()) for layer in embeddings}
        self.dense = [parameter for parameter in network.parameters() if parameter not in self.tables]
        self.adam = torch.optim.Adam(self.dense, learning_rate, fused=True) if self.dense else None
        self.is_distributed = is_distributed
        if is_distributed:  # Processors of different types can draw different weights from one seed.
            for parameter in network.parameters():
                distributed.broadcast(parameter.detach(), 0)

    def apply_gradients(self) -> None:
        """Update the weights, and clear their gradients."""
        if self.adam:
            if self.is_distributed:
                self._sum_dense_gradients()
            self.adam.step()
            self.adam.zero_grad()
        for weight, adagrad in self.tables.items():
            rows, gradients = weight.grad._indices()[0], weight.grad._values()  # Public accessors need `coalesce`.
            if self.is_distributed:
                if weight.is_cpu:  # This reduces the traffic.
                    rows, gradients = adagrad.sum_by_distinct_row(rows, gradients)
                rows, gradients = self._gather_gradients(rows, gradients)
            adagrad.update_rows(rows, gradients)
            weight.grad = None

    def _sum_dense_gradients(self) -> None:
        total = torch.cat([parameter.grad.flatten() for parameter in self.dense])
        distributed.all_reduce(total)
        for parameter, gradient in zip(self.dense, total.split([parameter.numel() for parameter in self.dense])):
            parameter.grad.copy_(gradient.view_as(parameter))

    def _gather_gradients(self, rows: torch.Tensor, gradients: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the `rows` and `gradients` of all workers, padded to equal lengths with zero gradients of row 0."""
        max_length = torch.tensor([max(len(rows), 1)])  # The hosts exchange this, so the GPUs are not synchronized.
        distributed.all_reduce(max_length, distributed.ReduceOp.MAX)
        padding = int(max_length) - len(rows)

        def gather_tensor(tensor: torch.Tensor) -> torch.Tensor:
            gathered = tensor.new_empty(distributed.get_world_size(), *tensor.shape)
            distributed.all_gather(list(gathered), tensor)
            return gathered.flatten(0, 1)

        padded_rows, padded_gradients = (
            functional.pad(rows, (0, padding)),
            functional.pad(gradients, (0, 0, 0, padding)),
        )
        return gather_tensor(padded_rows), gather_tensor(padded_gradients)


class TableAdagrad:
    """Adagrad on the rows of `table` that a step used. Unlike `torch.optim.Adagrad`, it does not wait for a GPU."""

    def __init__(self, table: torch.Tensor) -> None:
        self.table, self.squares = table, torch.full_like(table, _ADAGRAD_SUM)
        self._positions = torch.empty(len(table), dtype=torch.int32, device=table.device)

    def update_rows(self, rows: torch.Tensor, gradients: torch.Tensor) -> None:
        """Apply one step. The `gradients` of a repeated index in `rows` are summed."""
        if not len(rows):
            return
        # Repeated rows write equal values, so the result is deterministic without torch's slower kernels.
        with use_deterministic_algorithms(self.table.device, enabled=False):
            if self.table.is_cpu:
                rows, totals = self.sum_by_distinct_row(rows, gradients)
            else:
                totals = self.sum_by_repeated_row(rows, gradients)
            squares = self.squares.index_select(0, rows).addcmul_(totals, totals)
            self.squares.index_put_((rows,), squares)
            values = self.table.index_select(0, rows).addcdiv_(totals, squares.sqrt_(), value=-_ADAGRAD_RATE)
            self.table.index_put_((rows,), values)

    def sum_by_distinct_row(self, rows: torch.Tensor, gradients: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Return the distinct `rows`, and the total gradient of each."""
        positions = torch.arange(len(rows), dtype=torch.int32)
        distinct_rows = rows[self._find_representatives(rows, positions) == positions]
        self._positions[distinct_rows] = positions[: len(distinct_rows)]
        totals = gradients.new_zeros(len(distinct_rows), gradients.shape[1])
        return distinct_rows, totals.index_add_(0, self._positions.index_select(0, rows).long(), gradients)

    def sum_by_repeated_row(self, rows: torch.Tensor, gradients: torch.Tensor) -> torch.Tensor:
        """Return the total gradient of each of `rows`. No shape depends on the data, so a GPU is not synchronized."""
        positions = self._find_representatives(rows, torch.arange(len(rows), dtype=torch.int32, device=rows.device))
        # On a GPU, this kernel sums in a fixed order, whereas `index_add_` uses atomic additions.
        totals = torch.ops.aten.embedding_dense_backward(gradients, positions.long(), len(rows), -1, False)
        return totals.index_select(0, positions)

    def _find_representatives(self, rows: torch.Tensor, positions: torch.Tensor) -> torch.Tensor:
        """Return for each of `rows` one of the `positions` of that row, the same for all its repetitions."""
        return self._positions.scatter_(0, rows, positions).index_select(0, rows)
