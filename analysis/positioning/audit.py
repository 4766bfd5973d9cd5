from ..audits import Audit
from .kinds import LABELS
from .settings import PositioningSettings

AUDIT = Audit(
    name="positioning",
    title="Insider or outsider",
    position=50,
    kinds=[LABELS],
    records=[
        *("positioning_labels", "positioning_ratings", "positioning_protocols"),
        *("positioning_word_counts", "positioning_examples", "positioning_to_label"),
    ],
    settings=PositioningSettings,
    measured_with=["judge", "rater"],
)
