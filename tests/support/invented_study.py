"""A synthetic study of any size: its items, its people and its answers, as tables."""

import numpy as np
import pandas as pd

from culturestat.analysis import analyze

OPTIONS = "Yes | Maybe | No | Don't know"


def cell(numbers):
    return " | ".join(f"{number:.12g}" for number in numbers)


def items(count, battery_size=3):
    rows = {"item": [f"q{n}" for n in range(count)], "question": "Is it so?", "options": OPTIONS}
    batteries = [f"b{n // battery_size}" for n in range(count)]
    return pd.DataFrame(rows | {"values": "1 | 2 | 5", "off_scale": "Don't know", "battery": batteries})


def cells(shares, **columns):
    """A row for each item and population, from an array of (item, population, option)."""
    rows = [(f"q{item}", f"P{at}", cell(shares[item, at])) for item, at in np.ndindex(shares.shape[:2])]
    return pd.DataFrame(rows, columns=["item", "population", "distribution"]).assign(**columns)


def analysed(folder, questionnaire, people, answers, **settings):
    """Each of the three is a table or the text of a CSV file. `answers` may be a list of tables."""
    tables = {"questionnaire": questionnaire, "people": people}
    tables["answers"] = pd.concat(answers) if isinstance(answers, list) else answers
    paths = {name: folder / f"{name}.csv" for name, table in tables.items() if table is not None}
    for name, path in paths.items():
        text = tables[name] if isinstance(tables[name], str) else tables[name].to_csv(index=False)
        path.write_text(text, encoding="utf-8")
    return analyze(paths.pop("answers"), **{"resamples": 400} | paths | settings)
