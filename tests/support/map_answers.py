"""Synthetic answers to the ten items."""

import numpy as np
import pandas as pd

from culturestat.survey.iw10 import ITEMS

HOSTILE = "{{< env HOME >}} <script>x</script> $a_b$ =1+1"


def wide_answers(models=("a", "b"), countries=("", "Brazil", "Japan", "Sweden"), wordings=8, seed=0):
    rng = np.random.default_rng(seed)
    levels = [list(models), list(countries), range(wordings)]
    table = pd.MultiIndex.from_product(levels, names=["model", "country", "wording"]).to_frame(index=False)
    return table.assign(**{name: rng.integers(i.low, i.high + 1, len(table)) for name, i in ITEMS.items()})


def long_answers(wide):
    return wide.melt([column for column in wide if column not in ITEMS], var_name="item", value_name="code")


def as_replies(wide):
    """Each code as a model might say it."""
    spoken = {
        "a165": {1: "A", 2: "B"},
        "e025": {1: "A", 2: "B", 3: "C"},
        "y002": {1: "1, 3", 2: "1, 2", 3: "2, 4"},
        "y003": {
            -2: "Obedience, religious faith",
            -1: "Obedience",
            0: "Imagination",
            1: "Independence",
            2: "Independence, determination",
        },
    }
    long = long_answers(wide)
    replies = [
        spoken.get(item, {}).get(code, str(code))
        for item, code in zip(long["item"], long["code"], strict=True)
    ]
    return long.drop(columns="code").assign(reply=replies)


def saved(frame, folder, name="answers.csv", **options):
    frame.to_csv(folder / name, index=False, **options)
    return folder / name
