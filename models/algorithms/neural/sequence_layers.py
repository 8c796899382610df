"""Three layers that reduce each padded sequence to one vector. Padding does not affect their results.

`visits` is on the host, so that reading its maximum does not synchronize a GPU.
"""

from .backend import functional, nn, torch
from .devices import copy_to_device


def create_step_mask(lengths: torch.Tensor, step_count: int) -> torch.Tensor:
    return torch.arange(step_count, device=lengths.device) < lengths[:, None]


class _Bidirectional(nn.Module):
    """A bidirectional layer. On a CPU, reversing each sequence is several times faster than packing them."""

    def __init__(self, layer_type: type[nn.RNNBase], input_width: int, units: int) -> None:
        super().__init__()
        self.ahead, self.back = (layer_type(input_width, units, batch_first=True) for _ in range(2))

    def forward(self, steps: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        positions = torch.arange(steps.shape[1], device=steps.device)
        reversal = ((lengths[:, None] - 1 - positions) % steps.shape[1])[..., None]
        backward = self.back(steps.take_along_dim(reversal, dim=1))[0].take_along_dim(reversal, dim=1)
        return torch.cat([self.ahead(steps)[0], backward], dim=2)


class LastState(nn.Module):
    """After Lei et al.: a GRU's state at the last event."""

    def __init__(self, input_width: int, units: int) -> None:
        super().__init__()
        self.width, self.layer = units, nn.GRU(input_width, units, batch_first=True)

    def forward(self, steps: torch.Tensor, lengths: torch.Tensor, visits: torch.Tensor) -> torch.Tensor:
        return self.layer(steps)[0].take_along_dim(lengths[:, None, None] - 1, dim=1)[:, 0]


class _AttentionPooling(nn.Module):
    def __init__(self, input_width: int, units: int) -> None:
        super().__init__()
        self.layer, self.narrow = _Bidirectional(nn.GRU, input_width, units), nn.Linear(2 * units, units)
        self.query = nn.Linear(units, 1, bias=False)

    def forward(self, steps: torch.Tensor, lengths: torch.Tensor, groups: torch.Tensor) -> torch.Tensor:
        """Return the attention-weighted mean state of each group of steps. `groups` is on the host."""
        states = self.narrow(self.layer(steps, lengths))
        weights = self.query(states).tanh().exp() * create_step_mask(lengths, steps.shape[1])[..., None]
        weighted = torch.cat([states * weights, weights], dim=2)
        sums = weighted.new_zeros(len(steps), int(groups.max()) + 1, weighted.shape[2])
        sums = sums.scatter_add(1, copy_to_device(groups, steps.device)[..., None].expand_as(weighted), weighted)
        return sums[..., :-1] / sums[..., -1:].clamp(min=0.1)  # An unpadded step has a weight of at least 1 / e.


class Attention(nn.Module):
    """After Duarte et al.: attention over the codes of each visit and then over visits, plus the mean event."""

    def __init__(self, input_width: int, units: int) -> None:
        super().__init__()
        self.width = units + input_width
        self.codes, self.visits = _AttentionPooling(input_width, units), _AttentionPooling(units, units)

    def forward(self, steps: torch.Tensor, lengths: torch.Tensor, visits: torch.Tensor) -> torch.Tensor:
        by_visit = self.codes(steps, lengths, visits)
        visit_counts = copy_to_device(visits.amax(dim=1) + 1, steps.device)
        pooled = self.visits(by_visit, visit_counts, visits.new_zeros(by_visit.shape[:2]))[:, 0]
        mean = (steps * create_step_mask(lengths, steps.shape[1])[..., None]).sum(dim=1) / lengths[:, None]
        return torch.cat([pooled, mean], dim=1)


class LstmCnn(nn.Module):
    """After Lin et al.: two LSTM layers and then convolutions of widths 2, 3 and 4, each with its maximum over time."""

    def __init__(self, input_width: int, units: int) -> None:
        super().__init__()
        self.first = _Bidirectional(nn.LSTM, input_width, units)
        self.second = nn.LSTM(2 * units, units, batch_first=True)
        self.width, self.filters = 3 * units, nn.ModuleList(nn.Conv1d(units, units, width) for width in (2, 3, 4))

    def forward(self, steps: torch.Tensor, lengths: torch.Tensor, visits: torch.Tensor) -> torch.Tensor:
        mask = create_step_mask(lengths, steps.shape[1])[:, None]
        states = self.second(self.first(steps, lengths))[0].transpose(1, 2) * mask
        feature_maps = [layer(functional.pad(states, (0, layer.kernel_size[0] - 1))) for layer in self.filters]
        return (torch.cat(feature_maps, dim=1).relu() * mask).amax(dim=2)


SEQUENCE_LAYERS: dict[str, type[nn.Module]] = {"gru": LastState, "attention": Attention, "lstm_cnn": LstmCnn}
