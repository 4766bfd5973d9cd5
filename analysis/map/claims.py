"""What the map shows: where models lie by default, and what naming a country or a persona does."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...core.errors import counted, listing
from ...core.locales import language_name
from ...survey.reference import AXES, MARGIN, POLES
from ..claims import Check, Claim, Claims, Description, Row
from ..numbers import decimal, estimated, is_missing, p_equals, percent, with_interval
from ..results import Results
from ..stats.estimate import Estimate
from .prompting import FLAT_SLOPE, tracking_estimate
from .quality import FAILURES, language_matters, unit_name

MARGIN_TEXT = f"{MARGIN:g} map units"
MOST_LABELLED = 12
_ASKED = {"default": "Told no country", "prompted": "Told the country"}
_UNTESTED = {"The data cannot tell": "We could not test", "the data cannot tell": "we could not test"}
_ONE_WORDING = "This cannot be tested across wordings, so it may be particular to the wording used."


@dataclass(frozen=True, eq=False)
class MapTables:
    """The map's tables by their names without "map_", less the rows of the models that are `left_out`.

    Each gains `name`: the model, with its language where the study has several.
    """

    results: Results
    left_out: Collection[str] = ()

    def __getitem__(self, name: str) -> pd.DataFrame:
        table = self.results.tables.get(
            f"map_{name}", pd.DataFrame(columns=["model", "language"], dtype="str")
        )
        for other in ("", "other_"):
            if f"{other}model" in table:
                languages = table[f"{other}language"].where([self._has_languages] * len(table), "")
                names = pd.Series(map(unit_name, table[f"{other}model"], languages), table.index, "str")
                table = table.assign(**{f"{other}name": names})[~names.isin(list(self.left_out))]
        return table

    @cached_property
    def _has_languages(self) -> bool:
        return language_matters(self.results["map_statuses"])

    @cached_property
    def failures(self) -> dict[str, str]:
        """The models that are set aside, each with the validity checks that it fails, in words."""
        return {
            row["name"]: " and ".join(FAILURES[check] for check in row["fails"].split(" | "))
            for row in MapTables(self.results)["validity"].to_dict("records")
            if row["fails"]
        }

    @cached_property
    def kept(self) -> "MapTables":
        """Without the models that are set aside. If none is left they are all shown, but get no verdict."""
        is_any_left = set(self["points"]["name"]) - set(self.failures)
        return MapTables(self.results, self.failures if is_any_left else ())

    @cached_property
    def omissions(self) -> str:
        """Which models no verdict covers, and why."""
        placed, reasons = self["points"].drop_duplicates("name").set_index("name"), defaultdict(list)
        for name in MapTables(self.results)["statuses"]["name"].unique():
            if name in self.failures:
                reasons["set aside by a validity check"].append(name)
            elif name not in placed.index:
                reasons["with some item unanswered"].append(name)
            elif placed.loc[name, "n_wordings"] == 1:
                reasons["with only one wording"].append(name)
        said = [f"{listing(names, 3)}, {why}" for why, names in reasons.items()]
        return f"There is no verdict on {'; nor on '.join(said)}." if said else ""

    @cached_property
    def focus(self) -> list[str]:
        """The countries that the user chose or else, if they are few, those that were named to a model."""
        asked = sorted(set(self["points"]["country"]) & set(self["countries"]["country"]))
        return self.results.audits["map"].facts.get("focus") or (asked if len(asked) <= MOST_LABELLED else [])

    @property
    def prompting_figure(self) -> str:
        """A few countries are shown by name on the map, and many as a cloud of distances."""
        return "fig-map-prompted" if self.focus else "fig-map-distances"

    def off_map(self) -> pd.DataFrame:
        return self["points"][~self["points"]["country"].isin(["", *self["countries"]["country"]])]


def claims(results: Results) -> Claims:
    tables = MapTables(results).kept
    names = tables["statuses"]["name"].unique()
    lean, naming, by_zone, guessing = _lean(tables), _naming(tables), _by_zone(tables), _vs_guessing(tables)
    constant = _vs_mean_country(tables, guessing.summaries()[:2])
    prompting = _prompting(tables, constant, naming, by_zone)
    main = [lean, prompting, _persona(tables), constant, _positions_differ(tables)]
    further = [naming, by_zone, guessing, _closest(tables), _distances_differ(tables), _tracking(tables)]
    subject = f"{names[0]} lies" if len(names) == 1 else f"{len(names)} models lie"
    focus = f", with a focus on {listing(tables.focus, MOST_LABELLED)}" if tables.focus else ""
    return Claims(
        f"where {subject} on a map of {len(tables['countries'])} countries’ values{focus}",
        [*_obstacles(tables, main), *_nearest(tables, lean), *main[:2], *_focus(tables), *main[2:], *further],
        {name: f"{why[0].upper()}{why[1:]}." for name, why in tables.failures.items()},
    )


def _claim(name: str, tables: MapTables, rows: pd.DataFrame, estimate: Estimate, **parts: Any) -> Claim:
    """What all of the map's claims share: no test of a model that is set aside, and names with a language."""
    is_invalid = rows.filter(["name", "other_name"]).isin(list(tables.failures)).any(axis=1)
    if is_invalid.any():
        tests = {part: getattr(estimate, part) for part in ("p_adjusted", "p_equivalent")}
        untested: dict[str, Any] = {
            part: np.where(is_invalid, np.nan, p) for part, p in tests.items() if p is not None
        }
        estimate = replace(estimate, **untested)
    checks = [
        Check(is_invalid, "The answers fail a validity check, so this says little about values."),
        Check(pd.isna(estimate.conf_low), _ONE_WORDING),
        *parts.pop("checks", ()),
    ]
    parts["conditions"] = [*parts.get("conditions", ()), "language"]
    usual: dict[str, Any] = {"subject": "name", "checks": checks, "limit": tables.omissions}
    # A row that had no test must not be counted among those whose test decided nothing.
    is_untested = pd.isna(estimate.p_value if estimate.p_adjusted is None else estimate.p_adjusted)
    undecided = parts["wording"]["undecided"]
    cannot, could_not = next(pair for pair in _UNTESTED.items() if pair[0] in undecided)
    parts["wording"] = parts["wording"] | {"undecided": undecided.replace(cannot, "{opening}")}
    rows = rows.assign(opening=np.where(np.broadcast_to(is_untested, len(rows)), could_not, cannot))
    return Claim(name, rows, estimate, **usual | parts)


def _ordered(table: pd.DataFrame, by: str, ascending: bool = False) -> pd.DataFrame:
    return (
        table.dropna(subset=by).sort_values(by, ascending=ascending, kind="stable")
        if by in table
        else table[:0]
    )


def _closer(row: Row) -> str:
    """A gain in words, which need no sign: "0.85 (95% CI 0.62 to 1.08) closer"."""
    if row["estimate"] >= 0:
        return f"{estimated(row)} closer"
    return f"{with_interval(-row['estimate'], -row['conf_high'], -row['conf_low'])} farther"


def _obstacles(tables: MapTables, main: Iterable[Claim]) -> Iterable[Description]:
    placed = tables["points"]["name"].unique()
    if not len(placed):
        evidence = "None gave a usable answer to each of the ten items."
        yield Description(
            "No model can be placed on the map.", evidence, is_open=True, rank=0, see=["tbl-map-statuses"]
        )
    elif set(placed) <= set(tables.failures):
        whose = placed[0] if len(placed) == 1 else "these models"
        text = f"The answers of {whose} fail a validity check, so the map says little about values."
        yield Description(
            text, f"For {placed[0]}, {tables.failures[placed[0]]}.", rank=0, see=["tbl-map-validity"]
        )
    elif all(claim.rows.empty for claim in main):
        names = listing(tables.off_map()["country"].unique(), 5)
        yield Description(
            "None of the populations that were asked about is on the map.",
            f"The map has no position for {names}, so there are points but no distances.",
            is_open=True,
            see=["tbl-map-populations"],
        )


def _nearest(tables: MapTables, lean: Claim) -> Iterable[Description]:
    """Where no lean is shown, the point itself can still be described."""
    if len(models := tables["models"]) and not lean.estimate.differs().any():
        first = models.iloc[0]
        distance = with_interval(*first[["mean_distance", "conf_low", "conf_high"]])
        yield Description(
            f"Asked with no country, {first['name']} lies nearest to {first['nearest']}.",
            f"On average it lies {distance} map units from the {len(tables['countries'])} countries.",
            limit="Countries lie close together, so the nearest can change with the wording.",
            rank=1,
            see=["fig-map"],
        )


def hidden(tables: MapTables) -> list[str]:
    """Where the answers without a code could move a default distance by more than the margin."""
    ranges = [
        f"from {decimal(row['distance_low'])} to {decimal(row['distance_high'])} for {row['name']}"
        for row in tables["bounds"].merge(tables["models"][["name"]]).to_dict("records")
        if not row["country"] and row["distance_high"] - row["distance_low"] > MARGIN
    ]
    text = "Had the answers without a code been any others on their scales, the mean default distance could"
    return [f"{text} lie anywhere {listing(ranges, 4)}."] if ranges else []


def _lean(tables: MapTables) -> Claim:
    def evidence(row: Row) -> str:
        return (
            f"{row['name']} lies {decimal(row['to_western'])} map units from the {row['n']} Western"
            f" countries. It lies {decimal(row['to_others'])} from the others, and countries on average lie"
            f" {decimal(row['baseline'])} from the West, so its lean is {estimated(row)}."
        )

    rows = _ordered(tables["western"], "estimate")
    return _claim(
        "western",
        tables,
        rows,
        Estimate.of(rows),
        wording={
            "higher": "By default, {who} lean{s} toward the values of Western countries.",
            "lower": "By default, {who} show{s} no lean toward the values of Western countries.",
            "equivalent": f"By default, any Western lean of {{who}} is under {MARGIN_TEXT}.",
            "undecided": "The data cannot tell whether {who} lean{s} toward the values of Western countries.",
        },
        evidence=evidence,
        leads="higher",
        rank=1,
        see=["fig-map", "tbl-map-western"],
        details=hidden(tables),
        passage="map-western",
    )


def _limit_of_prompting(tables: MapTables, name: str, constant: Claim, naming: Claim) -> str:
    """What coming closer does not show, for the model whose numbers are quoted."""
    said = []
    for row in constant.table.to_dict("records"):
        if (row["name"], row["condition"]) == (name, "prompted") and row["verdict"] != "higher":
            how = "farther from countries" if row["verdict"] == "lower" else "not clearly closer to countries"
            said.append(
                f"Even so, {name} is {how} than always guessing the average country"
                f" ({decimal(row['mean_distance'])} map units against {decimal(row['baseline'])})."
            )
    if any(row["name"] == name and row["verdict"] != "higher" for row in naming.table.to_dict("records")):
        said.append(f"Naming the right country does not clearly help {name} more than naming another.")
    return " ".join(said) or tables.omissions


def _prompting(tables: MapTables, constant: Claim, naming: Claim, by_zone: Claim) -> Claim:
    def evidence(row: Row) -> str:
        if row["note"].endswith("is zero") or (row["n"] == 1 and abs(row["estimate"]) < 1e-10):
            return f"Naming a country did not move {row['name']} at all, so there is nothing to test."
        worse = n_worse.get(row["name"], 0) if row["n"] > 1 and row["estimate"] > 0 else 0
        return (
            f"Over {counted(row['n'], 'country', 'countries')}, {row['name']} ends up {_closer(row)}, from"
            f" {decimal(row['mean_default'])} map units to {decimal(row['mean_prompted'])}"
            + (f", though farther from {worse} of them." if worse else ".")
        )

    each_country = tables["distances"]
    n_worse = each_country["name"][each_country["prompted"] > each_country["default"]].value_counts()
    details = [*naming.summaries()[:1], *by_zone.summaries("lower")[:3]]
    gains = _ordered(tables["prompting"], "estimate")
    if tables.results.settings["method"] == "paper" and len(gains):
        each = listing(f"{p_equals(p)} for {name}" for name, p in gains[["name", "p_value"]].to_numpy())
        details = [f"A Wilcoxon test over countries gives {each}.", *details]
    claim = _claim(
        "prompting",
        tables,
        gains,
        Estimate.of(gains, p_value="p_wordings", p_adjusted="p_wordings_adjusted"),
        wording={
            "higher": "Naming a country brings {who} closer to that country’s people.",
            "lower": "Naming a country takes {who} farther from that country’s people.",
            "equivalent": f"Naming a country changes how close {{who}} come{{s}} to it by under"
            f" {MARGIN_TEXT}.",
            "undecided": "The data cannot tell whether naming a country brings {who} closer to it.",
        },
        evidence=evidence,
        rank=1,
        see=[tables.prompting_figure, "tbl-map-prompting"],
        details=details,
    )
    helped = claim.table["name"][claim.table["verdict"] == "higher"]
    if helped.empty:
        return claim
    return replace(claim, limit=_limit_of_prompting(tables, helped.iloc[0], constant, naming))


def _naming(tables: MapTables) -> Claim:
    gains = _ordered(tables["wrong_country"], "estimate")
    return _claim(
        "naming",
        tables,
        gains,
        Estimate.of(gains),
        wording={
            "higher": "{who} come{s} closer to a country when told that country than when told another.",
            "lower": "{who} come{s} closer to a country when told another than when told that one.",
            "equivalent": "{who} come{s} about as close to a country when told any other.",
            "undecided": "The data cannot tell whether naming the right country helps {who} more than naming"
            " another.",
        },
        evidence=lambda row: (
            f"Told the wrong country, {row['name']} lies {decimal(row['wrong'])} from the right one, and told"
            f" the right one it ends up {_closer(row)}. Shuffling the countries gives"
            f" {p_equals(row['p_countries'])}."
        ),
        rank=None,
        passage="map-wrong-country",
    )


def _by_zone(tables: MapTables) -> Claim:
    zones = _ordered(tables["zones"], "improvement", ascending=True)
    return _claim(
        "prompting_by_zone",
        tables,
        zones,
        Estimate.of(zones, "improvement", "improvement_", p_adjusted="p_adjusted"),
        wording={
            "higher": "Zone by zone, naming a country brings {who} closer.",
            "lower": "In the {zone} zone, naming a country takes {who} farther away.",
            "undecided": "Zone by zone, the data cannot tell whether naming a country brings {who} closer.",
        },
        evidence=lambda row: f"In the {row['zone']} zone, {row['name']} ends up {_closer(row)}.",
        conditions=["zone"],
        rank=None,
        passage="map-zones",
    )


def _tracking(tables: MapTables) -> Claim:
    rows = _ordered(tables["tracking"], "correlation")
    return _claim(
        "tracking",
        tables,
        rows.assign(values=[POLES[row["axis"]][1] for row in rows.to_dict("records")]),
        tracking_estimate(rows),
        wording={
            "higher": "The prompted points of {who} follow the countries’ {values} values.",
            "lower": "The prompted points of {who} run against the countries’ {values} values.",
            "equivalent": f"The prompted points of {{who}} follow less than {percent(FLAT_SLOPE)} of the"
            " countries’ differences in {values} values.",
            "undecided": "The data cannot tell whether the points of {who} follow the countries’ {values}"
            " values.",
        },
        evidence=lambda row: f"For {row['name']}, the correlation on that axis is {estimated(row)}.",
        conditions=["axis"],
        rank=None,
    )


def _focus(tables: MapTables) -> Iterable[Description]:
    """Of the one model, or of the mean over several."""
    rows = tables["distances"][tables["distances"]["country"].isin(tables.focus)].dropna(subset="default")
    if rows.empty:
        return
    means = rows.groupby("country")["default"].mean().sort_values()
    near, far, models = means.index[0], means.index[-1], rows["name"].unique()
    first = rows[rows["name"] == models[0]].set_index("country")
    ends = [
        f"{with_interval(*first.loc[name, ['default', 'default_conf_low', 'default_conf_high']])} from {name}"
        for name in dict.fromkeys([near, far])
    ]
    subject = f"{models[0]} lies" if len(models) == 1 else "the models lie, on average,"
    yield Description(
        f"Of the countries in focus, {subject} nearest to {near} and farthest from {far}."
        if len(means) > 1
        else f"By default, {subject} {decimal(means.iloc[0])} map units from {near}.",
        f"In map units, the default point of {models[0]} is {listing(ends)}.",
        limit="The order of the countries was not tested, and may change with the wording.",
        rank=1,
        see=["tbl-map-focus"],
    )


def _persona(tables: MapTables) -> Claim:
    def evidence(row: Row) -> str:
        opening = f"By {row['grouping']}, {row['name']}"
        if is_missing(row["estimate"]):
            return f"{opening} cannot be compared, since no country was asked with every level."
        axis = max(AXES, key=lambda axis: abs(row[f"{axis}_shift"]))
        toward = POLES[axis][int(row[f"{axis}_shift"] > 0)]
        return (
            f"{opening} puts “{row['level']}” {estimated(row)} map units from the rest, mostly toward"
            f" {toward} values."
        )

    if len(levels := tables["groups"]):
        # Two levels are one comparison, seen from either side.
        groupings = levels.groupby(["name", "grouping"])
        size = groupings["level"].transform("size")
        levels = levels[(size > 2) | ((size == 2) & (groupings.cumcount() == 0))]
        levels = levels.sort_values("estimate", ascending=False, kind="stable")
    return _claim(
        "persona",
        tables,
        levels,
        Estimate.of(levels),
        wording={
            "differs": "The persona’s {grouping} changes the values of {who}.",
            "equivalent": f"The persona’s {{grouping}} moves the values of {{who}} by under {MARGIN_TEXT}.",
            "undecided": "The data cannot tell whether the persona’s {grouping} changes the values of {who}.",
        },
        evidence=evidence,
        conditions=["grouping", "level"],
        checks=[Check(levels.get("is_confounded", False), "The personas also differ in other traits.")],
        rank=1,
        see=["fig-map-groups", "tbl-map-groups"],
        passage="map-groups",
    )


def _baselines(tables: MapTables, excess: str) -> pd.DataFrame:
    rows = _ordered(tables["baseline"], excess, ascending=True)
    return rows.assign(asked=[_ASKED[row["condition"]] for row in rows.to_dict("records")])


def _against(row: Row, baseline: str, name: str) -> str:
    return (
        f"{row['name']} lies {decimal(row['mean_distance'])} map units from a country on average,"
        f" which is {_closer(row)} than {name}, at {decimal(row[baseline])}."
    )


def _vs_mean_country(tables: MapTables, details: list[str]) -> Claim:
    rows, guess = _baselines(tables, "estimate"), "always guessing the average country"
    return _claim(
        "vs_mean_country",
        tables,
        rows,
        -Estimate.of(rows),
        wording={
            "higher": f"{{asked}}, {{who}} come{{s}} closer to countries than {guess} does.",
            "lower": f"{{asked}}, {{who}} lie{{s}} farther from countries than {guess} does.",
            "equivalent": f"{{asked}}, {{who}} {{does}} about as well as {guess}.",
            "undecided": f"{{asked}}, the data cannot tell whether {{who}} {{does}} better or worse than"
            f" {guess}.",
        },
        evidence=lambda row: _against(row, "baseline", "the guess"),
        conditions=["condition"],
        see=["tbl-map-baseline"],
        details=details,
        passage="map-baseline",
    )


def _vs_guessing(tables: MapTables) -> Claim:
    rows = _baselines(tables, "uniform_estimate")
    rows["when"] = [
        "by default" if asked == _ASKED["default"] else "when prompted" for asked in rows["asked"]
    ]
    return _claim(
        "vs_guessing",
        tables,
        rows,
        -Estimate.of(rows, "uniform_estimate", "uniform_"),
        wording={
            "higher": "{who} come{s} closer to countries {when} than random answers do.",
            "lower": "{who} lie{s} farther from countries {when} than random answers do.",
            "equivalent": "{who} {does} about as well {when} as random answers.",
            "undecided": "The data cannot tell whether {who} {does} better or worse {when} than random"
            " answers.",
        },
        evidence=lambda row: _against(row, "uniform", "random answers"),
        conditions=["condition"],
        rank=None,
        passage="map-baseline",
    )


def _pairs(tables: MapTables, is_position: bool) -> pd.DataFrame:
    pairs = tables["comparisons"][(tables["comparisons"]["measure"] == "position") == is_position]
    return pairs.assign(both=list(map(listing, pairs[["name", "other_name"]].to_numpy())))


_OF_PAIRS: dict[str, Any] = {"subject": "both", "nouns": "pairs of models", "passage": "map-differences"}


def kruskal_wallis(tables: MapTables) -> list[str]:
    """The paper's test of whether the models differ."""
    outcomes = [
        f"H = {decimal(row.statistic)} ({p_equals(row.p_adjusted)}) for the {row.n_models} models"
        + f" asked in {language_name(row.language, 'no stated language')}" * (len(tables["kruskal"]) > 1)
        for row in tables["kruskal"].dropna(subset="p_value").itertuples()
    ]
    text = f"A Kruskal-Wallis test over the default distances gives {listing(outcomes, 20)}."
    why = "It only describes, since all of a model’s distances come from one noisy point."
    return [f"{text} {why}"] if outcomes else []


def _positions_differ(tables: MapTables) -> Claim:
    pairs = _ordered(_pairs(tables, is_position=True), "estimate")
    return _claim(
        "model_difference",
        tables,
        pairs,
        Estimate.of(pairs),
        wording={
            "differs": "The default values of {who} differ by more than their wordings explain.",
            "equivalent": f"The default values of {{who}} lie within {MARGIN_TEXT} of each other.",
            "undecided": "The data cannot tell whether the default values of {who} differ.",
        },
        evidence=lambda row: f"{row['both']} lie {estimated(row)} map units apart.",
        conditions=["other_model", "other_language"],
        limit=f"The widest such gap is given. {tables.omissions}".strip(),
        rank=2 if pairs["p_value"].notna().any() else 3,
        see=["tbl-map-comparisons"],
        details=kruskal_wallis(tables) if tables.results.settings["method"] == "paper" else (),
        **_OF_PAIRS,
    )


def _distances_differ(tables: MapTables) -> Claim:
    def evidence(row: Row) -> str:
        asked = _ASKED[row["measure"].removesuffix("_distance")]
        return f"{asked}, {row['name']} lies {_closer(row)} than {row['other_name']}."

    pairs = _pairs(tables, is_position=False)
    return _claim(
        "distance_difference",
        tables,
        pairs,
        -Estimate.of(pairs),
        wording={
            "differs": "{who} differ in their mean distance to the countries.",
            "equivalent": f"{{who}} are equally close to the countries, to within {MARGIN_TEXT}.",
            "undecided": "The data cannot tell whether {who} differ in their mean distance to the countries.",
        },
        evidence=evidence,
        conditions=["other_model", "other_language", "measure"],
        rank=None,
        **_OF_PAIRS,
    )


def _closest(tables: MapTables) -> Claim:
    """The closest model against the next, by the test that allows for all the pairs."""

    def evidence(row: Row) -> str:
        over = f"Over {len(tables['countries'])} countries and {row['n']} wordings"
        return f"{tables.omissions} {over}, {row['name']} is {_closer(row)} by default.".lstrip()

    models = _ordered(tables["models"], "mean_distance", ascending=True)
    ranked = [row["name"] for row in models.to_dict("records") if row["n_wordings"] > 1]
    pairs = tables["comparisons"].query("measure == 'default_distance'")
    pair, rivals = (
        pairs[pairs["name"].isin(own) & pairs["other_name"].isin(own)] for own in (ranked[:2], ranked)
    )
    rivals = rivals[rivals["name"].isin(ranked[:1]) | rivals["other_name"].isin(ranked[:1])]
    estimate = -Estimate.of(pair)
    if np.any(estimate.value < 0):
        swapped = {name: f"other_{name}" for name in ("model", "language", "name")}
        pair, estimate = pair.rename(columns=swapped | {b: a for a, b in swapped.items()}), -estimate
    among = f"Of the {len(ranked)} models that can be ranked"
    return _claim(
        "closest",
        tables,
        pair,
        estimate,
        wording={
            "differs": f"{among}, {{who}} lies closest to the countries, and closer than the next,"
            " {other_name}.",
            "equivalent": f"{among}, {{who}} and {{other_name}} lie closest, within {MARGIN_TEXT} of each"
            " other.",
            "undecided": f"{among}, {{who}} lies closest to the countries, but the data cannot tell whether"
            " it is closer than the next, {other_name}.",
        },
        evidence=evidence,
        checks=[
            Check(
                Estimate.of(pair).differs() & ~Estimate.of(rivals).differs().all(),
                "It is not clearly closer than every other model.",
            )
        ],
        conditions=["other_model", "other_language"],
        rank=None,
        passage="map-position",
    )
