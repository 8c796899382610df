"""The small convolutional network of Han, Zhu and Li."""

import math

import numpy as np

from .backend import nn, torch
from .layers import PriorHead, compute_label_losses
from .network import Network
from .trainer import Examples


class ImageModule(nn.Sequential):
    """Maps flat `EDLTEncoder` images to vectors of `width` elements. `shape` is given by the model's `shapes()`."""

    width = 50

    def __init__(self, shape: tuple[int, ...]) -> None:
        layers: list[nn.Module] = [nn.Unflatten(1, (1, *shape))]
        for channels in ((1, 32), (32, 16)):
            layers += [nn.ZeroPad2d((0, 1, 0, 1)), nn.Conv2d(*channels, 2), nn.MaxPool2d(2, ceil_mode=True), nn.ReLU()]
        flat_width = 16 * math.prod(math.ceil(side / 4) for side in shape)
        layers += [nn.Flatten(), nn.Linear(flat_width, 100), nn.LeakyReLU(), nn.Linear(100, self.width), nn.LeakyReLU()]
        super().__init__(*layers)


class ImageNetwork(Network):
    """Outputs the vector, followed by the class probabilities or the standardized regression prediction."""

    eval_batch_size = 128

    def __init__(self, shape: tuple[int, ...], prior: np.ndarray) -> None:
        super().__init__()
        self.body, self.head = ImageModule(shape), PriorHead(ImageModule.width, prior)

    def compute_outputs(self, examples: Examples) -> torch.Tensor:
        scores = self.head(vectors := self.body(examples["image"]))
        return torch.cat([vectors, scores if scores.shape[1] == 1 else scores.softmax(dim=1)], dim=1)

    def forward(self, examples: Examples) -> torch.Tensor:
        return compute_label_losses(self.head(self.body(examples["image"])), examples)
