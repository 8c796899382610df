"""Draw docs/edlt.png: a few generated rows in each of EDLT's layouts."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from catspark import EDLTEncoder
from catspark.models.runtime.fitting import fit_local

LAYOUTS, ROW_COUNT, FEATURE_COUNT, GROUP_COUNT = ("edlt", "label", "random", "tiled"), 3, 24, 4


def main() -> None:
    rng = np.random.default_rng(0)
    factors = rng.uniform(size=(2000, GROUP_COUNT))
    values = factors[:, rng.permutation(FEATURE_COUNT) % GROUP_COUNT] + rng.normal(0, 0.05, (2000, FEATURE_COUNT))
    data = pd.DataFrame(values).add_prefix("x")
    columns, data["label"] = list(data), values @ rng.normal(size=FEATURE_COUNT)
    figure = Figure(figsize=(7, 5.3), layout="constrained")
    for layout, panels in zip(LAYOUTS, figure.subplots(ROW_COUNT, len(LAYOUTS)).T):
        model = fit_local(EDLTEncoder(inputCols=columns, layout=layout).encoding, data)
        panels[0].set_title(layout)
        for panel, image in zip(panels, model.matrix(data[:ROW_COUNT]).reshape(ROW_COUNT, *model.shapes()["edlt"])):
            panel.imshow(image, vmin=0, vmax=1)
            panel.set_axis_off()
    figure.savefig(Path(__file__).parent.parent / "docs" / "edlt.png", dpi=100)


if __name__ == "__main__":
    main()
