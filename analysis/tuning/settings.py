"""The settings of the comparison."""

from pathlib import Path

from ..ce.settings import ExpressivenessSettings
from ..map.settings import MapSettings
from ..settings import Settings


class TuningSettings(Settings):
    """The weights and the map are those of the other audits, so that one flag changes every page."""

    ce_weights: tuple[float, ...] = ExpressivenessSettings.model_fields["ce_weights"]  # type: ignore[assignment]
    reference: Path | None = MapSettings.model_fields["reference"]  # type: ignore[assignment]
