"""`ImageModule`."""

import torch
from helpers import fit_locally
from synthetic_data import TEST_PETS, TRAIN_PETS

from catspark import EDLTEncoder
from catspark.models.networks import ImageModule


def test_image_module_accepts_edlt_output():
    model = fit_locally(EDLTEncoder(inputCols=list(TRAIN_PETS)), TRAIN_PETS.assign(label=TRAIN_PETS["weight"] > 20))
    images = torch.tensor(model.matrix(TEST_PETS[:7]), dtype=torch.float32)
    assert ImageModule(model.shapes()["edlt"])(images).shape == (7, 50)
