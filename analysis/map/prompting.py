"""Whether cultural prompting brings a model closer to the country that it is told to be from."""

import numpy as np
import pandas as pd

from ...survey.reference import AXES
from ..settings import Settings
from ..stats.columns import with_interval
from ..stats.resampling import generator
from ..stats.tests import TIE_DECIMALS, sign_flip_test, wilcoxon
from .placement import Placement, distance, mean_over_countries

# Fewer countries give no correlation worth showing.
_FEWEST_FOR_CORRELATION = 3


def prompting(placement: Placement, settings: Settings) -> pd.DataFrame:
    """`p_value` is the paper's test, over countries. `p_wordings` takes the wording as the unit."""
    if not placement.n_paired:
        return pd.DataFrame()
    default = placement.default_distances[:, placement.is_prompted]
    prompted = placement.prompted_distances[:, placement.is_prompted]
    gains = default - prompted
    improved = np.where(np.isnan(gains), np.nan, gains.round(TIE_DECIMALS) > 0)

    over_countries = wilcoxon(gains[0], method="normal", correction=True)
    rng = generator(settings.seed, "prompting", placement.model, placement.language)
    over_wordings = sign_flip_test(gain_by_wording(placement), settings.resamples, rng)
    row = {
        **placement.labels,
        "n": gains.shape[1],
        **with_interval(mean_over_countries(default), placement.n_default, "mean_default", "default_", low=0),
        **with_interval(
            mean_over_countries(prompted), placement.n_typical, "mean_prompted", "prompted_", low=0
        ),
        **with_interval(mean_over_countries(gains), placement.n_paired, "estimate"),
        "n_improved": int(improved[0].sum()),
        **with_interval(mean_over_countries(improved), placement.n_paired, "share_improved", "share_", 0, 1),
        "statistic": over_countries.statistic,
        "effect_size": over_countries.effect_size,
        "p_value": over_countries.p_value,
        "note": over_countries.note,
        "n_wordings": over_wordings.n,
        "p_wordings": over_wordings.p_value,
        "note_wordings": over_wordings.note,
    }
    return pd.DataFrame([row])


def gain_by_wording(placement: Placement) -> np.ndarray:
    """How much closer each wording came, on average over countries, when the country was put into it."""
    positions = placement.reference.positions
    return mean_over_countries(
        distance(placement.default[:, None], positions) - distance(placement.prompted, positions)
    )


def tracking(placement: Placement) -> pd.DataFrame:
    """How the prompted points follow the real ones on each axis: correlation, relative spread and shift."""
    if placement.is_prompted.sum() < _FEWEST_FOR_CORRELATION:
        return pd.DataFrame()
    rows = []
    for index, axis in enumerate(AXES):
        answered = placement.prompted_means[:, placement.is_prompted, index]
        real = np.where(
            np.isnan(answered), np.nan, placement.reference.positions[placement.is_prompted, index]
        )
        with np.errstate(invalid="ignore"):  # a resample may hold only one country
            spread = _spreads(answered) / _spreads(real)
        rows.append(
            {
                **placement.labels,
                "axis": axis,
                "n": answered.shape[1],
                **with_interval(
                    _correlations(answered, real), placement.n_typical, "correlation", "correlation_", -1, 1
                ),
                **with_interval(spread, placement.n_typical, "spread", "spread_", low=0),
                **with_interval(mean_over_countries(answered - real), placement.n_typical, "shift", "shift_"),
            }
        )
    return pd.DataFrame(rows)


def _centred(values: np.ndarray) -> np.ndarray:
    return values - mean_over_countries(values)[:, None]


def _spreads(values: np.ndarray) -> np.ndarray:
    return np.sqrt(mean_over_countries(_centred(values) ** 2))


def _correlations(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Pearson's r in each row; NaN for a model that gives every country the same answer."""
    scale = _spreads(first) * _spreads(second)
    covariance = mean_over_countries(_centred(first) * _centred(second))
    return covariance / np.where(scale.round(TIE_DECIMALS) > 0, scale, np.nan)
