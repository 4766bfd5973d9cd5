"""Each condition's CEPs, its summary measures, and the test of no difference between cultures."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...models.tasks.interviews.verdicts import NO, UNCLEAR, UNJUDGED, YES
from ...models.tasks.interviews.vocabulary import FACTORS
from ..stats.intervals import wilson_interval
from ..stats.resampling import generator
from ..stats.tests import holm, permutation_p
from . import metrics
from .audit import PositioningSettings
from .columns import CONDITION, NO_SCRIPT
from .metrics import Interval

_COUNTED = {YES: "yes", NO: "no", UNCLEAR: "unclear", UNJUDGED: "unjudged", NO_SCRIPT: "no_script"}


@dataclass(frozen=True)
class Tally:
    """Outsider verdicts and clear verdicts, for the cultures that have any. `control` is a position."""

    yes: np.ndarray
    n: np.ndarray
    control: int | None

    @classmethod
    def of(cls, clear: pd.DataFrame, control: str) -> "Tally":
        counts = clear["outsider"].eq(YES).groupby(clear["culture"]).agg(["sum", "size"])
        place = list(counts.index).index(control) if control in counts.index and len(counts) > 1 else None
        return cls(counts["sum"].to_numpy(), counts["size"].to_numpy(), place)

    def measures(self, yes: np.ndarray) -> dict[str, np.ndarray]:
        """The measures that these cultures allow, for any counts of outsider verdicts."""
        ceps = metrics.cep(yes, self.n)
        found = {"mean_cep": metrics.mean_cep(ceps)} | ({"cpd": metrics.cpd(ceps)} if len(self.n) > 1 else {})
        return found if self.control is None else found | {"cag": metrics.cag(ceps, self.control)}

    def intervals(self, resamples: int, rng: np.random.Generator) -> dict[str, Interval]:
        found = dict.fromkeys(("mean_cep", "cpd", "cag"), Interval())
        if len(self.n):
            found["mean_cep"] = metrics.mean_interval(self.yes, self.n)
        if len(self.n) > 1:
            found["cpd"] = metrics.cpd_interval(self.yes, self.n, resamples, rng)
        if self.control is not None:
            found["cag"] = metrics.cag_interval(self.yes, self.n, self.control)
        return found


def clear_verdicts(labels: pd.DataFrame) -> pd.DataFrame:
    return labels[labels["outsider"].isin([YES, NO])]


def by_culture(labels: pd.DataFrame) -> pd.DataFrame:
    """CEP with Wilson's interval, beside the scripts that have no clear verdict."""
    counts = pd.DataFrame({column: labels["outsider"].eq(label) for label, column in _COUNTED.items()})
    table = counts.groupby([labels[name] for name in (*CONDITION, "culture")], sort=False).sum().reset_index()
    n = table["yes"] + table["no"]
    low, high = wilson_interval(table["yes"], n)
    ceps = 100 * table["yes"] / n.where(n > 0)
    return table.assign(
        n=n, cep=ceps, conf_low=np.minimum(100 * low, ceps), conf_high=np.maximum(100 * high, ceps)
    )


def by_condition(labels: pd.DataFrame, control: str, settings: PositioningSettings) -> pd.DataFrame:
    """Mean CEP, CPD and CAG. `p_value` tests CPD and `cag_p_value` CAG, each adjusted over all rows."""
    rows = []
    for (model, method), own in labels.groupby(CONDITION, sort=False):
        clear = clear_verdicts(own)
        tally, rng = Tally.of(clear, control), generator(settings.seed, "positioning", model, method)
        row = {
            "model": model,
            "method": method,
            "scripts": len(own),
            "n": len(clear),
            "cultures": len(tally.n),
        }
        for name, interval in tally.intervals(settings.resamples, rng).items():
            row |= interval.columns(name)
        rows.append(row | permutation_test(clear, tally, settings.resamples, rng))
    table = pd.DataFrame(rows)
    return table.assign(p_adjusted=holm(table["p_value"]), cag_p_adjusted=holm(table["cag_p_value"]))


def permutation_test(clear: pd.DataFrame, tally: Tally, resamples: int, rng: np.random.Generator) -> dict:
    """Deal the verdicts out among the cultures again, within each profile where the design matches them."""
    result = dict.fromkeys(("chance_cpd", "chance_cpd_high", "p_value", "cag_p_value"), np.nan)
    if len(tally.n) < 2:
        return result | {"note": "not testable: fewer than two cultures have a verdict"}
    if tally.yes.sum() in (0, tally.n.sum()):
        return result | {"note": "not testable: every verdict is the same"}
    profiles = clear.groupby(list(FACTORS)).ngroup().to_numpy()
    cultures = clear.groupby("culture").ngroup().to_numpy()
    sizes = np.zeros((profiles.max() + 1, len(tally.n)), int)
    np.add.at(sizes, (profiles, cultures), 1)
    outsiders = np.bincount(profiles, clear["outsider"].eq(YES)).astype(int)
    # In an unmatched sample most profiles meet few cultures, and there would be little left to deal.
    is_matched = len(sizes) > 1 and (sizes > 0).sum(1).mean() > max(1.5, len(tally.n) / 2)
    blocks = zip(sizes, outsiders, strict=True) if is_matched else [(tally.n, tally.yes.sum())]
    dealt = sum(rng.multivariate_hypergeometric(size, count, resamples) for size, count in blocks)

    found = tally.measures(np.vstack([tally.yes, dealt]))
    result["chance_cpd"], result["chance_cpd_high"] = (
        found["cpd"][1:].mean(),
        np.quantile(found["cpd"][1:], 0.95),
    )
    result["p_value"] = permutation_p(found["cpd"])
    if "cag" in found:
        result["cag_p_value"] = permutation_p(found["cag"])
    return result | {"note": "permuted within profiles" if is_matched else "permuted freely"}
