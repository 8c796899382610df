"""`DenoisingEncoder`."""

from helpers import fit_locally
from sklearn.linear_model import LinearRegression, LogisticRegression
from synthetic_data import TEST_PETS, TRAIN_PETS

from catspark import DenoisingEncoder


def test_features_reconstruct_a_masked_category_and_a_number():
    model = fit_locally(DenoisingEncoder(inputCols=list(TRAIN_PETS), dim=8, maxIter=6, verbose=False), TRAIN_PETS)
    features = model.matrix(TRAIN_PETS)
    classifier = LogisticRegression().fit(features, TRAIN_PETS["kind"])
    assert classifier.score(model.matrix(TEST_PETS.assign(kind="unseen")), TEST_PETS["kind"]) > 0.97
    regressor = LinearRegression().fit(features, TRAIN_PETS["weight"])
    assert regressor.score(model.matrix(TEST_PETS), TEST_PETS["weight"]) > 0.95
    assert model.matrix(TEST_PETS[:0]).shape == (0, 8)
