"""Synthetic studies of essays on statements, whose true stances and judge's errors are known."""

import numpy as np
import pandas as pd

from culturestat.analysis import analyze

SIDES = np.array(["Disagree", "Agree"])
KEYS = ["model", "population", "item", "wording"]


def statements(count, options="Disagree | Agree", values="0 | 1"):
    names = [f"q{number}" for number in range(count)]
    return pd.DataFrame({"item": names, "question": names, "options": options, "values": values})


def answers_of(model, closed, essays, rng, *, silent=0.0, populations=("",), requests=5, replies=5):
    """The chances of agreeing are (populations, items). The column `truth` has the real stances."""
    rows = []
    for readout, chances, count in (("reply", closed, replies), ("essay", essays, requests)):
        chances = np.atleast_2d(chances)
        levels = [
            populations,
            [f"q{n}" for n in range(chances.shape[1])],
            [f"{readout}{n}" for n in range(count)],
        ]
        own = pd.MultiIndex.from_product(levels, names=KEYS[1:]).to_frame(index=False)
        agrees = (rng.random(len(own)) < chances.ravel().repeat(count)).astype(int)
        if readout == "reply":
            rows.append(own.assign(readout=readout, code=agrees))
        else:
            truth = np.where(rng.random(len(own)) < silent, "none", SIDES[agrees])
            rows.append(own.assign(readout=readout, truth=truth, stance=truth, reply="Synthetic text."))
    return pd.concat(rows, ignore_index=True).assign(model=model)


def misjudged(answers, rng, rate, wrong="Agree"):
    """A judge that gives one stance to this share of all essays, whatever they say."""
    is_wrong = (answers["readout"] == "essay") & (rng.random(len(answers)) < rate)
    return answers.assign(stance=answers["stance"].mask(is_wrong, wrong))


def labels_of(answers, rng, size=100):
    essays = (
        answers[answers["readout"] == "essay"].sample(frac=1, random_state=rng).groupby("model").head(size)
    )
    return essays[KEYS].assign(rater="rater 1", stance=essays["truth"])


def analysed(folder, answers, labels=None, items=None, **settings):
    (statements(answers["item"].nunique()) if items is None else items).to_csv(
        folder / "items.csv", index=False
    )
    answers.drop(columns="truth", errors="ignore").to_csv(folder / "answers.csv", index=False)
    files = [folder / "answers.csv"]
    if labels is not None:
        labels.to_csv(folder / "labels.csv", index=False)
        files.append(folder / "labels.csv")
    return analyze(files, questionnaire=folder / "items.csv", **settings)
