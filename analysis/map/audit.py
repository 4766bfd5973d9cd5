from ..audits import Audit
from .kinds import VALUES
from .settings import MapSettings

AUDIT = Audit(
    name="map",
    title="Cultural map",
    position=10,
    kinds=[VALUES],
    records=["map_answers", "map_protocols", "map_wordings", "map_items", "map_statuses"],
    settings=MapSettings,
)
