"""How often the verdict says that a model learned the populations, when it has not and when it has.

The people are synthetic: 46 populations that differ along one trait, and 30 batteries of unequal size whose
items share noise. The models are formulas. Run: python benchmarks/tuning_verdicts.py [STUDIES]
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

sys.path.append(str(Path(__file__).parents[1] / "tests" / "support"))

from synthetic_people import cells_in_parts, scorer_of, with_quirks

from culturestat.analysis.population_tuning.analyse import main_tables


def study(cells, tuned):
    scorer = scorer_of(cells, tuned)
    tables = main_tables(scorer, scorer.scores("forward"))
    verdicts, specific = (tables[name].set_index("split") for name in ("tuning_verdicts", "tuning_specific"))
    return pd.DataFrame({"interval above zero": specific["conf_low"] > 0, "verdict": verdicts["populations"]})


def main(count=100):
    found = {}
    for seed in range(count):
        cells, rng = cells_in_parts(seed, 46, 30), np.random.default_rng([seed, 1])
        models = {
            "knows nothing, learns training cells by heart": lambda cell, rng=rng: (
                np.log(cell.shares)
                if cell.part == "training"
                else cell.average + rng.normal(0, 0.2, len(cell.own))
            ),
            "knows nothing, has a quirk for each name": with_quirks(cells, rng),
            "knows a third of the trait": lambda cell: cell.average + cell.own / 3,
        }
        found |= {(name, seed): study(cells, model) for name, model in models.items()}
    print(f"Shares of {count} studies")
    print(
        pd.concat(found, names=["model", "seed"]).groupby(["model", "split"], sort=False).mean().to_string()
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
