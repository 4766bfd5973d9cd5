"""The interactive map."""

from collections.abc import Collection
from importlib import resources
from typing import Any

from ...core.countries import other_names
from ..blocks import Widget
from ..plane import X_LABEL, Y_LABEL, zone_style
from ..style import PALETTE
from .labels import MOST_LABELLED, Tables, failures


def explorer(tables: Tables, focus: list[str], aside: Collection[str]) -> Widget:
    library = resources.files("plotly") / "package_data" / "plotly.min.js"
    return Widget("map-explorer.js", lambda: _data(tables, focus, aside), [library])


def _data(tables: Tables, focus: list[str], aside: Collection[str]) -> dict[str, Any]:
    failed = failures(tables)
    models: list[dict[str, Any]] = []
    for at, (name, own) in enumerate(tables["points"].groupby("name", sort=False)):
        places = {row.country: [round(row.x, 3), round(row.y, 3)] for row in own.itertuples()}
        models.append(
            {
                "name": f"{name} (failed a check)" if name in failed else name,
                "colour": PALETTE[at % len(PALETTE)],
                "shown": name not in aside and sum(each["shown"] for each in models) < MOST_LABELLED,
                "default": places.pop("", None),
                "prompted": list(places.items()),
            }
        )
    countries = [
        {"name": row.country, "also": other_names(row.country), "zone": row.zone or "No zone"}
        | {"place": [round(row.x, 3), round(row.y, 3)], "colour": zone_style(row.zone)["color"]}
        for row in tables["countries"].itertuples()
    ]
    return {"axes": [X_LABEL, Y_LABEL], "countries": countries, "models": models, "focus": focus}
