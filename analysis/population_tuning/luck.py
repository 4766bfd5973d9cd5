"""Whether a model's answers could have matched their populations by luck.

An interval over batteries cannot tell. A model may answer a little differently under each name, and a few
such quirks can line up with real differences in every battery at once. So the names are shuffled, in the same
way for all items.
"""

import numpy as np

from ...survey.distributions import similarity
from ..stats.resampling import generator
from .scoring import Scorer


def shuffled_names_p(scorer: Scorer, split: str) -> float:
    """One-sided."""
    cells, settings = scorer.cells, scorer.settings
    names = sorted(set(cells.table["population"][scorer.parts == split]))
    population = cells.table["population"].map({name: at for at, name in enumerate(names)}).to_numpy()
    totals, counts = np.zeros((2, len(names), len(names)))
    for seed in scorer.seeds:
        at, shares = scorer.answered("tuned", "forward", seed)
        for item in np.unique(cells.items[at]):
            own = (cells.items[at] == item) & (scorer.parts[at] == split)
            if own.sum() > 1:
                answers, people = cells.kept(shares[own], at[own]), cells.shares[at[own]]
                matches = similarity(people[:, None], answers[None], np.e if cells.as_paper else 2)
                # Centred both ways, so that it matters little which items a population was asked.
                matches = matches - matches.mean(axis=0)
                pairs = np.ix_(*[population[at[own]].astype(int)] * 2)
                totals[pairs] += matches - matches.mean(axis=1, keepdims=True)
                counts[pairs] += 1
    means, right = totals / np.maximum(counts, 1), np.arange(len(names))
    shuffled = generator(settings.seed, "names").permuted(np.tile(right, (settings.resamples, 1)), axis=1)
    # A shuffle is judged on the pairs of populations that share an item, since the others say nothing.
    matched = right, np.vstack([right, shuffled])
    statistics = means[matched].sum(axis=1) / np.maximum((counts[matched] > 0).sum(axis=1), 1)
    return float(np.mean(statistics >= statistics[0] - 1e-12))
