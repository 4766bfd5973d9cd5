"""The tables and figures of the page on simulated respondents."""

import re
from dataclasses import replace
from functools import partial

from ...analysis.claims import Claims
from ...analysis.numbers import decimal, decimals, percent, plain, points
from ...analysis.respondents.claims import agreement, gains, group_name, per_hundred, table, told_in_words
from ...analysis.results import Results
from ...core.errors import counted
from ..exhibits import (
    ADJUSTED_P,
    VERDICT,
    Column,
    Design,
    Figure,
    Parts,
    Table,
    Text,
    both_ends,
    estimate,
    first_of,
    part_shown,
    statistic,
    widened,
)
from . import figures

MODEL, ITEM, PEOPLE = Column("model", "Model"), Column("item", "Question"), Column("n", "People")
_MOST_ROWS, _MOST_MODELS = 40, 6


def exhibits(results: Results, claims: Claims) -> Parts:
    yield _design(results)
    parts = [*_items(results), *_structure(results)]
    if len(table(results, "baselines")):
        parts += [
            *_worth(results, claims),
            *_groups(results, claims),
            *_regressions(results),
            *_combined(results),
        ]
    first, *others = table(results, "samples")["model"]
    for part in parts:
        # One model is named once, and not in every row.
        if isinstance(part, Table) and part and not others and part.place != "front":
            columns = [column for column in part.columns if column is not MODEL]
            part = replace(part, columns=columns, caption=f"{part.caption} The model is {first}.")
        yield part


def _design(results: Results) -> Design:
    facts, samples = results.audits["respondents"].facts, table(results, "samples")
    statuses, conditions = table(results, "statuses"), []
    for row in samples.to_dict("records"):
        told = facts.get("told", {}).get(row["model"], {})
        known = f", described by {told_in_words(told)}" if told.get("traits") or told.get("given") else ""
        how = ", each in one interview" * told.get("memory", False)
        how += ", with probabilities or several answers" * row["has_probabilities"]
        conditions.append(
            f"{row['model']} answered as {counted(row['n_simulated'], 'person', 'people')}{known}{how}."
        )
    unread = statuses[~statuses["is_read"]].groupby("model")["n"].sum().items() if len(statuses) else ()
    missing = [f"{counted(n, 'answer')} of {model} gave no point of the scale." for model, n in unread]
    is_compared, title = len(table(results, "baselines")) > 0, facts["questionnaire"]["title"]
    return Design(
        "Can a language model stand in for a survey’s respondents?"
        if is_compared
        else "How does a language model answer as individual respondents?",
        people=f"{samples['n'].max():,} people have both a real and a simulated answer." * is_compared,
        sample={"place": ""} | facts["sample"] if is_compared else None,
        items=f"{counted(samples['n_items'].max(), 'question')}{title and f' of {title}'}.",
        conditions=" ".join(conditions),
        measure="What 100 real people count as once simulated answers are added, beside a regression on their"
        " traits."
        if is_compared
        else "The spread of the simulated answers, their correlations and the reliability of their scales.",
        missing=" ".join(missing) or "Every simulated answer could be used." * bool(len(statuses)),
    )


def _worth(results: Results, claims: Claims) -> Parts:
    rows = table(results, "baselines")
    beside = {"shuffled": "Its answers, shuffled", "regression": "A regression on traits"}
    rows = rows.assign(
        beside=rows["predictor"].map(beside).mask(rows["predictor"] == rows["model"], "The model")
    )
    worths = rows[rows["metric"] == "worth"]
    yield Figure(
        "fig-respondents-worth",
        worths,
        partial(figures.worth, worths.assign(**100 * worths[["estimate", "conf_low", "conf_high"]])),
        caption="What 100 real people count as when very many predictions are added to their answers, with"
        " 95% intervals. At 100, the predictions add nothing.",
        alt="A dot plot of each model’s worth beside that of its baselines.",
        source="respondents_baselines",
        place="front",
    )
    measures = widened(table(results, "models"), ["model"], "measure")
    tested = claims["worth"].table.reindex(columns=["model", "n", "baseline"])
    yield Table(
        "tbl-respondents-worth",
        tested.merge(measures),
        [
            MODEL,
            statistic("worth", "100 people count as", per_hundred),
            Column("baseline", "With a regression on traits instead", per_hundred),
            statistic("correlation", "Correlation with each person"),
            statistic("spread", "Spread (people = 1)"),
        ],
        caption="How many real people alone would be as precise as 100 plus very many simulated ones. The"
        " correlation with each person’s own answer, and the standard deviation as a multiple of people’s,"
        " are means over the questions.",
        source="respondents_models",
        place="front",
    )
    yield Table(
        "tbl-respondents-baselines",
        widened(rows, ["model", "beside"], "metric"),
        [
            MODEL,
            Column("beside", "Predictions from"),
            statistic("correlation", "Correlation with each person"),
            statistic("error", "Typical error, in standard deviations"),
            statistic("explained", "Variance accounted for, %", points),
        ],
        caption="How well each person’s answer is predicted, on average over the questions. Guessing people’s"
        " mean for everyone has an error of 1. The error is the root mean square for the answers as given,"
        " and the variance is accounted for after rescaling them.",
        source="respondents_baselines",
        place="paper",
    )


def _items(results: Results) -> Parts:
    rows = table(results, "items")
    compared = rows[rows["people_sd"] > 0].sort_values("correlation", ascending=False, kind="stable")
    drawn = both_ends(first_of(compared, model=_MOST_MODELS)[0], "item", _MOST_ROWS)
    errors = drawn[["bias", "bias_conf_low", "bias_conf_high"]].div(drawn["people_sd"], axis="index")
    yield Figure(
        "fig-respondents-items",
        compared,
        partial(figures.items, drawn.assign(**errors)),
        caption="Each question, from the best predicted to the worst, with 95% intervals. The vertical lines"
        " mark chance, people’s own spread, and no error."
        + part_shown(len(drawn), len(compared), "The best and the worst are shown"),
        alt="Dot plots of the correlation, the ratio of standard deviations and the error of the mean.",
        source="respondents_items",
        place="paper",
    )
    columns = [MODEL, ITEM, Column("n", "Respondents"), Column("people_mean", "People’s mean", decimal)]
    columns += [Column("mean", "Model’s mean", decimal), Column("people_sd", "People’s SD", decimal)]
    yield Table(
        "tbl-respondents-items",
        rows,
        [
            *columns,
            Column("sd", "Model’s SD", decimal),
            statistic("correlation", "Correlation with each person"),
        ],
        caption="The mean and the standard deviation (SD) of each question, in its own units.",
        source="respondents_items",
        most=_MOST_ROWS,
    )


def _structure(results: Results) -> Parts:
    if len(pairs := table(results, "associations")):
        drawn, cut = first_of(pairs.dropna(subset=["people", "estimate"]), model=_MOST_MODELS)
        is_papers = results.settings.get("method") == "paper"
        measure = "the correlation, or Cramér’s V where a question’s options have no order"
        if is_papers:
            measure = "Cramér’s V between people’s answer to one and each source’s answer to the other"
        yield Figure(
            "fig-respondents-associations",
            drawn,
            partial(figures.associations, drawn),
            caption=f"Each dot is a pair of questions, and shows {measure}. On the line, the model matches"
            f" people.{cut}",
            alt="Scatter plots of the model’s associations against people’s.",
            source="respondents_associations",
            place="paper",
        )
    if len(scales := table(results, "reliability")):
        columns = [
            MODEL,
            Column("score", "Scale"),
            Column("n_items", "Questions"),
            Column("people", "People’s alpha", decimal),
        ]
        yield Table(
            "tbl-respondents-reliability",
            scales[scales["source"] == scales["model"]],
            [*columns, estimate("alpha", "Model’s alpha"), statistic("difference", "Difference")],
            caption="Cronbach’s alpha, which is 0 for unrelated questions and 1 for questions that always"
            " agree.",
            source="respondents_reliability",
            place="supplement" if len(table(results, "baselines")) else "front",
            most=_MOST_ROWS,
        )
    if len(factors := table(results, "factors")):
        whose = "people" if factors["congruence"].notna().any() else "simulated respondents"
        columns = [MODEL, Column("factor", "Component"), Column("leading_items", "Leading questions")]
        yield Table(
            "tbl-respondents-factors",
            factors,
            [
                *columns,
                estimate("congruence", "Model with people"),
                Column("halves", f"Two halves of the {whose}", decimal),
                Column("people_variance", "Share of people’s variance", percent),
                Column("variance", "Share of the model’s", percent),
            ],
            caption="Tucker’s congruence between two sets of varimax loadings, which is 1 if they have the"
            " same pattern.",
            source="respondents_factors",
            most=_MOST_ROWS,
        )
    if len(places := table(results, "map")):
        names = [f"{row['model']}: {group_name(row)}" for row in places.to_dict("records")]
        drawn, cut = first_of(
            places.assign(title=names).sort_values("attribute", key=lambda own: own != "", kind="stable"),
            title=12,
        )
        yield Figure(
            "fig-respondents-map",
            places,
            partial(figures.on_map, drawn, table(results, "map_countries")),
            caption="Real and simulated people on the cultural map. A mark is their mean, and its ellipse"
            f" would hold half of them if they were spread normally. No person’s own point is shown.{cut}",
            alt="Maps with an ellipse for the real people and one for the simulated people of each group.",
            source="respondents_map",
            place="paper",
        )


def _groups(results: Results, claims: Claims) -> Parts:
    if len(rows := table(results, "groups")):
        wide = widened(rows, ["model", "attribute", "population", "n"], "measure").sort_values("correlation")
        found = table(results, "groups", "correlation").sort_values("estimate", kind="stable")
        drawn = both_ends(first_of(found, model=_MOST_MODELS)[0], "population", _MOST_ROWS)
        yield Figure(
            "fig-respondents-groups",
            found,
            partial(figures.groups, drawn),
            caption="How well the model predicts who answers what within each group, from the worst to the"
            " best, with"
            " 95% intervals." + part_shown(len(drawn), len(found)),
            alt="Dot plots of the mean correlation in each group.",
            source="respondents_groups",
        )
        columns = [MODEL, Column("attribute", "Trait"), Column("population", "Group"), PEOPLE]
        columns += [
            statistic("correlation", "Correlation with each person"),
            statistic("spread", "Spread (people = 1)"),
        ]
        yield Table(
            "tbl-respondents-groups",
            wide,
            [*columns, statistic("mean_error", "Error of the mean, in standard deviations")],
            caption="The simulation of each group, on average over the questions. The worst predicted come"
            " first.",
            source="respondents_groups",
            most=_MOST_ROWS,
        )
    for name, claim, show, caption in (
        (
            "traits",
            "group_differences",
            decimal,
            "How far a trait’s groups lie from the mean in either direction: the root mean square, in"
            " people’s standard deviations, less what chance gives.",
        ),
        (
            "shares",
            "variance_from_traits",
            points,
            "The percentage of the variance in the answers that a trait accounts for beyond chance.",
        ),
    ):
        sides = [
            Column("people", "People", show),
            Column("simulated", "Simulated", show),
            estimate("estimate", "Difference", show),
        ]
        yield Table(
            f"tbl-respondents-{name}",
            claims[claim].table,
            [MODEL, Column("attribute", "Trait"), *sides, ADJUSTED_P, VERDICT],
            caption=caption,
            source="respondents_traits",
        )


def _regressions(results: Results) -> Parts:
    if (rows := table(results, "regressions")).empty:
        return
    labels = {
        "slopes": "Coefficients",
        "clear": "Clear in people",
        "same": "Of those, found",
        "opposite": "Of those, reversed",
    }
    labels |= {"only_model": "Clear only in the model", "differ": "Clearly unlike people’s"}
    yield Table(
        "tbl-respondents-conclusions",
        agreement(results),
        [MODEL, *(Column(name, label) for name, label in labels.items())],
        caption="What a researcher would conclude from the simulated answers. A coefficient is clear if its"
        " own 95% interval excludes zero. The last column tests the difference, and allows for the number of"
        " coefficients.",
        source="respondents_regressions",
    )
    three = decimals(3)
    sides = [
        statistic("people", "People’s coefficient", three),
        estimate("estimate", "Model’s coefficient", three),
    ]
    yield Table(
        "tbl-respondents-regressions",
        rows[rows["term"] != "Intercept"].sort_values("difference_p_value", kind="stable"),
        [
            MODEL,
            ITEM,
            Column("term", "Predictor", lambda term: re.sub(r"\[T\.(.*?)\]", r": \1", term)),
            *sides,
            statistic("difference", "Difference", three),
        ],
        caption="Linear regressions on the same people’s real and simulated answers, with the clearest"
        " differences first. A predictor such as “gender: Male” sets that group against the trait’s first.",
        source="respondents_regressions",
        most=20,
    )


def _combined(results: Results) -> Parts:
    if "combined_estimates" not in results.tables:
        return
    means = results["combined_estimates"].query("attribute == '' and term == 'mean' and n_simulated > 0")
    yield Text("respondents-gains", gains(results))
    if len(own := means[means["method"] == "combined"]):
        sides = {"by_people": "People alone", "by_model": "Model alone", "by_combined": "Combined"}
        wide = widened(means.assign(method="by_" + means["method"]), ["model", "item"], "method")
        counts = [Column("n_people", "Real people"), Column("n_simulated", "Only simulated")]
        yield Table(
            "tbl-respondents-combined",
            own.merge(wide).assign(n_effective=own["n_effective"].round().to_numpy()),
            [
                MODEL,
                ITEM,
                *counts,
                *(statistic(*each) for each in sides.items()),
                Column("n_effective", "Counts as", plain),
            ],
            caption="Each question’s mean from three sources, and how many real people would be as precise as"
            " the combined one. The interval of the model alone ignores its bias.",
            source="combined_estimates",
            most=_MOST_ROWS,
        )
