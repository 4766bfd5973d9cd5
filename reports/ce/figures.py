"""The figures of the scores and of the answers."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from ...analysis.results import Results
from ..panels import scattered, side_by_side
from ..style import GREY, INK, LIGHT_GREY, PALETTE, colours, label, markers, new_figure
from .drawing import MODEL_COLOUR, draw_estimates, row_panels, source_colours
from .labels import in_rank_order, list_names, ranked, sources, with_controls, with_source

_MOST_DOTS = 150


def scores(results: Results) -> Figure:
    models = with_controls(results)
    titles = [
        "Cultural Expressiveness",
        "Keyword hits per word",
        "Sentiment gap ΔS\n(lower is closer)",
        "Similarity (cosine)",
    ]
    figure, panels = row_panels(models["model"].tolist(), titles)
    draw_estimates(panels[0], models, "ce", "", colour=np.where(models["is_control"], INK, MODEL_COLOUR))
    if models["is_control"].any():
        for axes in panels:
            axes.axhline(models["is_control"].idxmax() - 0.5, color=GREY, lw=0.8)
    for axes, name in zip(panels[1:], ("keyword", "sentiment_gap", "similarity"), strict=True):
        draw_estimates(axes, models, name, colour=GREY)
    return figure


def keywords(results: Results) -> Figure:
    table = sources(results)
    figure, (rates, both) = row_panels(
        table["source"].tolist(), ["Keyword hits per word", "Share of answers with both kinds"], 0.36
    )
    bars = zip(
        ("keyword", "contrast_keyword"), list_names(results), (-0.19, 0.19), PALETTE[2:5:2], strict=True
    )
    for name, title, shift, colour in bars:
        rows = np.arange(len(table)) + shift
        rates.barh(rows, table[name], 0.36, color=colour, label=label(title))
        rates.hlines(rows, table[f"{name}_conf_low"], table[f"{name}_conf_high"], INK, lw=0.9)
    draw_estimates(both, table, "cooccurrence", colour=INK)
    both.set_xlim(left=-0.01)
    figure.legend(loc="outside upper center", ncols=2)
    return figure


def sentiment(results: Results) -> Figure:
    table = sources(results)
    figure, (axes,) = row_panels(
        table["source"].tolist(), ["Sentiment, from −1 (negative) to 1 (positive)"], 0.42
    )
    answers = results["ce_answers"].groupby(["model", "human"])["sentiment"]
    for row, (source, colour) in enumerate(zip(table.itertuples(), source_colours(table), strict=True)):
        values = answers.get_group((source.model, source.human)).to_numpy()
        if np.ptp(values) > 1e-6:
            violin = axes.violinplot(
                [values], [row], widths=0.85, showextrema=False, bw_method=0.15, orientation="horizontal"
            )
            violin["bodies"][0].set(facecolor=colour, alpha=0.45)
    draw_estimates(axes, table, "median_sentiment", colour=INK)
    axes.set_xlim(-1.04, 1.04)
    return figure


def differences(results: Results) -> Figure:
    models = ranked(results)
    title = "Human − model sentiment (below 0: the model is more positive)"
    figure, (axes,) = row_panels(models["model"].tolist(), [title], 0.4)
    answers = results["ce_scores"].groupby("model")
    for row, model in enumerate(models["model"]):
        own = answers.get_group(model)
        values = (own["human_sentiment"] - own["sentiment"]).to_numpy()
        spread = scattered(len(values), 0.6)
        many = len(values) > _MOST_DOTS
        axes.scatter(
            values, row + spread, s=4 if many else 9, color=MODEL_COLOUR, alpha=0.35, lw=0, rasterized=many
        )
    axes.axvline(0, color=GREY, lw=0.8)
    draw_estimates(axes, models, "median_difference", colour=INK)
    axes.set_xlim(-2.08, 2.08)
    return figure


def similarities(results: Results) -> Figure:
    table = in_rank_order(results["ce_references"], results)
    rows, models = pd.factorize(table["model"])
    references = results.audits["ce"].facts["human sets"]
    figure, (axes,) = row_panels(list(models), ["Similarity (cosine)"], min(0.2 + 0.1 * len(references), 1))
    colour, marker = colours(references), markers(references)
    for place, name in enumerate(references):
        own = (table["reference"] == name).to_numpy()
        shift = side_by_side(place, len(references))
        draw_estimates(
            axes,
            table[own],
            "similarity",
            "",
            rows[own] + shift,
            colour[name],
            marker=marker[name],
            label=label(name),
        )
    if len(references) <= len(PALETTE):
        figure.legend(loc="outside upper center", ncols=4)
    return figure


def layout(results: Results) -> Figure:
    points = with_source(in_rank_order(results["ce_layout"], results))
    names = points["source"].unique()
    if len(names) > len(PALETTE):
        points["source"] = np.where(points["model"] == "", "People", "Models")
        names = points["source"].unique()
    figure = new_figure(4.0)
    colour, marker = colours(names), markers(names)
    for axes, method, title in zip(
        figure.subplots(1, 2), ("tsne", "isomap"), ("t-SNE", "Isomap"), strict=True
    ):
        for name, own in points.groupby("source", sort=False):
            style = {"color": colour[name], "marker": marker[name], "s": 13, "alpha": 0.75, "lw": 0}
            axes.scatter(own[f"{method}_x"], own[f"{method}_y"], **style, label=label(name, 22, 2))
        axes.set(title=title, xticks=[], yticks=[], xlabel="First dimension", ylabel="Second dimension")
        axes.spines[:].set(visible=True, color=LIGHT_GREY)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=4, markerscale=1.6)
    return figure


def diversity(results: Results) -> Figure:
    table = sources(results)
    titles = ["Tokens per answer", "Type-token ratio", "Moving-average ratio"]
    figure, panels = row_panels(table["source"].tolist(), titles)
    for axes, name in zip(panels, ("words", "ttr", "mattr"), strict=True):
        draw_estimates(axes, table, name, colour=source_colours(table))
        axes.set_xlim(0, None if name == "words" else 1.03)
    return figure
