"""Draw the README's chart from the stored benchmark results."""

import matplotlib.pyplot as plt
import numpy as np
from render import PAGE_PATH, RESULTS_PATH, SOURCE_TITLES, group_rows, read_records, select_references

TITLES = {"orders": "4 million rows of 6 columns", "clicks": "2 million rows of 26 columns"}
TASKS = "count", "ordinal", "target"


def main() -> None:
    rows = group_rows(read_records(RESULTS_PATH))["spark", SOURCE_TITLES["parquet"]]
    figure, panels = plt.subplots(1, len(TITLES), figsize=(9, 3.2), layout="constrained", sharey=True)
    for axes, (workload, title) in zip(panels, TITLES.items()):
        references = [select_references(rows[workload, task], "spark-references")[0] for task in TASKS]
        series = {
            "catspark stage": ("#1b4f8a", [rows[workload, task]["classic"] for task in TASKS]),
            "Fastest Spark peer": ("#a9afb8", references),
        }
        for index, (name, (color, records)) in enumerate(series.items()):
            seconds = [record["seconds"] for record in records]
            bars = axes.barh(np.arange(len(TASKS)) + 0.4 * index, seconds, 0.37, color=color, label=name)
            labels = [f"{record['seconds']:.1f}" + f" {record['runner']}" * index for record in records]
            axes.bar_label(bars, labels, padding=3, fontsize=8)
        axes.set_yticks(np.arange(len(TASKS)) + 0.2, TASKS)
        axes.set_title(title, loc="left", fontsize=10)
        axes.margins(x=0.35)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].invert_yaxis()
    figure.suptitle("Seconds to fit and transform a DataFrame read from Parquet, on 2 cores", x=0.01, ha="left")
    figure.legend(*panels[0].get_legend_handles_labels(), frameon=False, loc="outside lower center", ncols=2)
    figure.savefig(PAGE_PATH.with_name("speed.png"), dpi=110)


if __name__ == "__main__":
    main()
