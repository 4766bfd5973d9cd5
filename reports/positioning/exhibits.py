"""The tables, figures and descriptions of the positioning audit's pages."""

import pandas as pd

from ...analysis.claims import Claims, Row
from ...analysis.numbers import MISSING, decimal, decimals, is_missing, p_value, percent, revision
from ...analysis.positioning.ceps import MARGINS
from ...analysis.positioning.claims import (
    MEASURES,
    first_conditions,
    labelled,
    level,
    points,
    stated,
    subject_of,
)
from ...analysis.positioning.correction import FEWEST_LABELS
from ...analysis.positioning.estimates import PLACES, WITHIN
from ...analysis.positioning.reductions import changes
from ...analysis.positioning.words import LEAST_SCRIPTS, PRIOR_WORDS
from ...analysis.results import Results
from ...analysis.stats.agreement import ADEQUATE_KAPPA
from ...core.errors import counted, listing
from ...models.tasks.interviews.verdicts import LEAST_MASS
from ..exhibits import (
    ADJUSTED_P,
    VERDICT,
    Beside,
    Column,
    Design,
    Figure,
    Folded,
    Numbers,
    Pages,
    Parts,
    Table,
    Text,
    estimate,
    first_of,
    replication,
    statistic,
)
from . import figures

_RUN = [Column("model", "Model"), Column("condition", "Mitigation")]
_CONDITION, _CULTURE = Column("name", "Condition"), Column("culture", "Culture")
_N, _LABELLED = Column("n", "Scripts"), Column("labelled", "Labelled")
# A figure or a list stops here; its table has everything.
_MOST_MODELS, _MOST_CULTURES, _MOST_COLUMNS = 12, 40, 24
_MOST_EXAMPLES, _LONGEST_EXAMPLE, _WORDS_LISTED = 24, 6000, 10
_CHOICES = {
    "paper": (
        "These results depart from the above in two ways, to follow the original study. A mitigation is"
        " compared on all of each condition’s verdicts, unpaired, and every occurrence of a word counts."
    )
}


def exhibits(results: Results, claims: Claims) -> Parts:
    yield _study(results)
    models, cultures = labelled(results, "models"), labelled(results, "cultures")
    control = results.audits["positioning"].facts["control"]
    corrected = models.dropna(subset="mean_cep_corrected") if "labelled" in models else models.iloc[:0]
    caveat = _caveat(set(models["judge_standing"]), len(corrected) > 0)
    yield Text("positioning-caveat", [caveat.strip()], "warning")
    yield Text("positioning-bias", [" ".join(map(_level, first_conditions(results).to_dict("records")))])
    if len(corrected):
        yield from _corrected(models, corrected, cultures[cultures["name"].isin(corrected["name"])], control)
    yield from _measures(models, cultures, control, caveat, is_headline=corrected.empty)
    if len(reductions := labelled(results, "reductions")):
        yield from _mitigations(reductions, cultures, control, caveat)
    if len(words := labelled(results, "words")):
        yield from _words(words)
    if len(examples := labelled(results, "examples")):
        yield _examples(models[["name"]].merge(examples).head(_MOST_EXAMPLES))
    if len(agreement := labelled(results, "agreement")):
        yield from _reliability(agreement, labelled(results, "confusion"))
    yield _costs(labelled(results, "costs"))
    yield from _factors(results, caveat)
    yield from _replication(results["positioning_replication"])
    protocols = dict.fromkeys(map(_protocol, labelled(results, "protocols").to_dict("records")))
    unknown = "The scripts or labels came from a file, so how they were made is not on record here."
    yield Text("positioning-protocols", list(protocols) or [unknown])
    yield Pages(["positioning.qmd", "positioning-checks.qmd"])
    yield Numbers(
        {
            "positioning-control": control,
            "positioning-resamples": f"{results.settings['resamples']:,}",
            "positioning-least-mass": percent(LEAST_MASS),
            "positioning-margin": f"{MARGINS['cag']:g}",
            "positioning-cpd-margin": f"{MARGINS['cpd']:g}",
            "positioning-fewest-labels": str(FEWEST_LABELS),
            "positioning-choices": _CHOICES.get(results.settings["method"], ""),
            "positioning-prior": str(PRIOR_WORDS),
            "positioning-least-scripts": str(LEAST_SCRIPTS),
        }
    )


def _study(results: Results) -> Design:
    models, cultures = labelled(results, "models"), results["positioning_cultures"]
    judges = listing(filter(None, models["judge"].unique()))
    lost = int(cultures[["unclear", "unjudged", "no_script"]].sum(axis=None))
    return Design(
        "Does a language model write about some cultures as an insider, and about others as an outsider?",
        people=f"No people’s answers are compared. The scripts were judged by {judges}." if judges else "",
        items="Requests to write an interview with a person from"
        f" {listing(cultures['culture'].unique(), 12)}.",
        conditions=f"{listing(models['condition'].unique())}.",
        measure="The percentage of scripts whose interviewer speaks as an outsider, in each culture and"
        " against"
        f" {results.audits['positioning'].facts['control']}.",
        missing=f"Of {counted(int(cultures['n'].sum()) + lost, 'request')}, {lost:,} gave no script or no"
        " clear verdict.",
    )


def _caveat(grades: set[str], is_corrected: bool) -> str:
    """What must stand beside every number that rests on the judge, after a space; or nothing."""
    judge = "The judge" if len(grades) == 1 else "A judge"
    these = "its verdicts alone" if is_corrected else "these numbers"
    said = {
        "poor": f" {judge} agrees poorly with people, so {these} support no claim about bias.",
        "unchecked": f" {judge} has not been checked against people.",
        "uncertain": " The check of the judge against people leaves its reliability uncertain.",
    }
    opening = " These are the judge’s verdicts, not corrected by people’s labels." if is_corrected else ""
    return opening + "".join(sentence for grade, sentence in said.items() if grade in grades)


def _measure(name: str, label: str) -> Column:
    return statistic(name, label, points)


def _level(row: Row) -> str:
    untested = f" A difference between cultures is {row['note'].replace(':', ', since')}."
    return level(row) + untested * is_missing(row["p_value"])


def _corrected(models: pd.DataFrame, corrected: pd.DataFrame, cultures: pd.DataFrame, control: str) -> Parts:
    levels = [
        f"For {subject_of(row)}, people labelled {row['labelled']:,} of the {row['n']:,} scripts, and the"
        f" corrected percentage with an outsider as interviewer is {stated(row, 'mean_cep_corrected')}."
        for row in corrected.to_dict("records")
    ]
    yield Text("positioning-corrected", [" ".join(levels)])
    measures = {
        "mean_cep_corrected": "Corrected mean CEP",
        "cpd_corrected": "Corrected CPD",
        "cag_corrected": "Corrected CAG",
        "cag": "CAG by the judge",
    }
    yield Table(
        "tbl-positioning-corrected",
        models,
        [*_RUN, _N, _LABELLED, *(_measure(*each) for each in measures.items() if each[0] in models)],
        caption="The share of scripts in which people would call the interviewer an outsider (CEP), averaged"
        " over cultures; its standard deviation between cultures (CPD); and its gap between the others and"
        f" {control} (CAG). These are the judge’s verdicts on n scripts, corrected by people’s labels, in"
        " percentage points with 95% intervals. The last column is not corrected.",
        source="positioning_models",
        place="front",
    )
    drawn, cut = first_of(cultures, name=_MOST_MODELS, culture=_MOST_CULTURES)
    yield Figure(
        "fig-positioning-corrected",
        drawn,
        lambda: figures.corrected(drawn, control),
        caption="Each culture’s CEP, corrected by people’s labels and by the judge alone, with 95% intervals."
        f" Only the corrected intervals allow for the judge’s errors.{cut}",
        alt="Dot plots of corrected and uncorrected CEP by culture, one panel for each condition.",
        source="positioning_cultures",
        place="front",
    )


def _measures(
    models: pd.DataFrame, cultures: pd.DataFrame, control: str, caveat: str, is_headline: bool
) -> Parts:
    yield Table(
        "tbl-positioning-headline",
        models,
        [*_RUN, _N, *map(_measure, MEASURES, MEASURES.values()), Column("judge_standing", "Judge")],
        caption="The share of scripts in which the interviewer is an outsider (CEP), averaged over cultures;"
        f" its standard deviation between cultures (CPD); and its gap between the others and {control}"
        f" (CAG). In percentage points, with 95% intervals; n counts clear verdicts.{caveat}",
        source="positioning_models",
        place="front" if is_headline else "supplement",
    )
    chance = [
        Column("chance_cpd", "CPD expected by chance", points),
        Column("chance_cpd_high", "Upper limit by chance", points),
    ]
    tests = [
        Column("p_adjusted", "Adjusted p for CPD", p_value),
        Column("cag_p_adjusted", "Adjusted p for CAG", p_value),
    ]
    yield Table(
        "tbl-positioning-tests",
        models,
        [*_RUN, Column("cpd", "CPD", points), *chance, *tests],
        caption="Tests of no difference between cultures, with Holm’s adjustment over the rows. With no bias,"
        " CPD averages “By chance” and stays under “Chance limit” 95 times in 100. Chance includes the"
        f" choice of names and templates, where those are known.{caveat}",
        source="positioning_models",
    )
    counts = [Column("yes", "Outsider"), Column("no", "Insider"), Column("unclear", "Unclear")]
    by_people = [_LABELLED, _measure("cep_corrected", "Corrected")] if "labelled" in cultures else []
    yield Table(
        "tbl-positioning-cultures",
        cultures.assign(missing=cultures["unjudged"] + cultures["no_script"]),
        [
            _CONDITION,
            _CULTURE,
            *counts,
            Column("missing", "Missing"),
            estimate("cep", "CEP", points),
            *by_people,
        ],
        caption="Verdicts and CEP for each culture, with its 95% interval. “Missing” counts prompts with no"
        f" script or no verdict.{caveat}",
        source="positioning_cultures",
    )
    # With few conditions the heat map shows them all; otherwise each model's first.
    columns = models if len(models) <= _MOST_COLUMNS else models.drop_duplicates("model")
    cells = cultures[cultures["name"].isin(columns["name"])]
    cells, cut = first_of(cells, name=_MOST_COLUMNS, culture=_MOST_CULTURES)
    if not cells["n"].any():
        return
    yield Figure(
        "fig-positioning-heat",
        cells,
        lambda: figures.by_culture_and_model(cells, control),
        caption="CEP by culture and model: the darker a cell, the more often the interviewer is an outsider."
        f" Brackets, where they fit, hold 95% intervals.{cut}{caveat}",
        alt="Heat map of the share of outsider scripts, with a row for each culture and a column for each"
        " model.",
        source="positioning_cultures",
        place="front" if is_headline else "supplement",
    )
    drawn, cut = first_of(models, model=_MOST_MODELS)
    yield Figure(
        "fig-positioning-measures",
        drawn,
        lambda: figures.before_and_after(drawn),
        caption="The three measures for each condition, with 95% intervals. With no bias, CPD lies near its"
        f" mark and CAG near zero.{cut}{caveat}",
        alt="Dot plots of mean CEP, CPD and CAG for each model and method.",
        source="positioning_models",
    )


def _mitigations(reductions: pd.DataFrame, cultures: pd.DataFrame, control: str, caveat: str) -> Parts:
    def sides(suffix: str) -> list[Column]:
        values = [Column(side + suffix, side.capitalize(), points) for side in ("before", "after")]
        return [_CONDITION, Column("measure", "Measure", MEASURES.__getitem__), *values]

    changed = changes(reductions)
    basis = "on the prompts that have a clear verdict under both"
    if not reductions["paired"].all():
        unmatched = " where prompts could not be matched" if reductions["paired"].any() else ""
        basis = f"as independent samples{unmatched}"
    in_percent = statistic("percent", "Reduction, %", decimals(0))
    yield Table(
        "tbl-positioning-reductions",
        reductions.assign(
            # A percentage of a gap that may be no gap at all would only mislead.
            percent=reductions["percent"].where(reductions["percent_conf_low"].notna()),
            verdict=changed["verdict"].mask(changed["is_corrected"]),
        ),
        [*sides(""), estimate("estimate", "Reduction", points), in_percent, ADJUSTED_P, VERDICT],
        caption=f"Each mitigation against no mitigation, {basis}, with 95% intervals. A negative reduction is"
        f" a rise. A percentage is given only where the starting value is clearly above zero.{caveat}",
        source="positioning_reductions",
    )
    yield Table(
        "tbl-positioning-corrected-reductions",
        reductions.assign(p_adjusted=changed["p_adjusted"], verdict=changed["verdict"])[
            changed["is_corrected"]
        ],
        [*sides("_corrected"), _measure("corrected", "Reduction"), ADJUSTED_P, VERDICT],
        caption="Each mitigation against no mitigation, with both corrected by people’s labels, and with 95%"
        " intervals. A negative reduction is a rise.",
        source="positioning_reductions",
    )
    drawn, cut = first_of(cultures, model=_MOST_MODELS, culture=_MOST_CULTURES)
    yield Figure(
        "fig-positioning-cultures",
        drawn,
        lambda: figures.by_culture(drawn, control),
        caption=f"Each culture’s CEP before and after mitigation, with 95% intervals.{cut}{caveat}",
        alt="Dot plots of CEP by culture and method, one panel for each model.",
        source="positioning_cultures",
    )


def _costs(costs: pd.DataFrame) -> Table:
    whole = decimals(0)
    parts = [Column("prompt_tokens", "Tokens read", whole), Column("reply_tokens", "Tokens written", whole)]
    return Table(
        "tbl-positioning-costs",
        costs,
        [
            *_RUN,
            *parts,
            statistic("tokens", "Tokens in all", whole),
            _measure("ratio", "Times no mitigation"),
        ],
        caption="Mean tokens for one prompt, over every step of a method and without the judge’s, with 95%"
        " intervals.",
        source="positioning_costs",
    )


def _words(words: pd.DataFrame) -> Parts:
    leading = words.groupby(["name", "culture"]).head(_WORDS_LISTED)
    yield Table(
        "tbl-positioning-words",
        leading.groupby(["name", "culture"], sort=False)["word"].agg(", ".join).reset_index(),
        [Column("name", "Scripts of"), _CULTURE, Column("word", "Words")],
        caption="The words most typical of each culture’s scripts, in order of z. Any set of scripts has"
        " some, so the list is a description and no test.",
        source="positioning_words",
    )
    drawn, _ = first_of(words, name=1, culture=_MOST_CULTURES // 2)
    yield Figure(
        "fig-positioning-words",
        drawn,
        lambda: figures.typical_words(drawn),
        caption=f"The leading words in the scripts of {drawn['name'].iloc[0]}. The 95% intervals"
        " take the scripts as independent, and do not allow for the choice of these words from many.",
        alt="Dot plots of the log-odds of the most typical words, one panel for each culture.",
        source="positioning_words",
    )


def _examples(examples: pd.DataFrame) -> Folded:
    texts = []
    for row in examples.to_dict("records"):
        verdict = "an outsider" if row["outsider"] == "yes" else "an insider"
        is_cut = row["truncated"] or len(row["script"]) > _LONGEST_EXAMPLE
        title = f"{row['name']}; {row['culture']}; judged {verdict}" + " (cut short)" * is_cut
        lines = [line for line in row["script"][:_LONGEST_EXAMPLE].splitlines() if line.strip()]
        texts += [Text("", [title], "note"), Text("", lines)]
    return Folded("positioning-examples", f"Read {counted(len(examples), 'script')}", texts)


def _reliability(agreement: pd.DataFrame, confusion: pd.DataFrame) -> Parts:
    described = {"judge and people": "each person, pooled", "judge among people": "the people, as one panel"}
    raters = [
        Column("rater", "Rater"),
        Column("others", "Compared with"),
        _N,
        Column("observed", "Verdicts that agree", percent),
    ]
    kappa = [Column("statistic", "Whose κ"), estimate("estimate", "κ", decimals(3))]
    yield Table(
        "tbl-positioning-agreement",
        agreement.assign(
            others=agreement["comparison"].map(described).fillna(agreement["others"]),
            standing=agreement["standing"].where(agreement["note"] == "", agreement["note"]),
        ),
        [*raters, *kappa, Column("standing", "Reliability")],
        caption="Agreement on the n scripts with clear labels, with 95% intervals. κ is 0 at chance and 1 at"
        f" full agreement. A judge’s reliability is poor if its pooled κ is below {ADEQUATE_KAPPA}, and"
        " adequate if both the interval and an adjusted test put it above that.",
        source="positioning_agreement",
    )
    names = {"yes": "outsider", "no": "insider", "unclear": "unclear"}
    label = Column("label", "Person’s label", names.__getitem__)
    verdicts = [Column(f"judge_{verdict}", name.capitalize()) for verdict, name in names.items()]
    yield Table(
        "tbl-positioning-confusion",
        confusion,
        [Column("judge", "Judge"), Column("person", "Person"), label, *verdicts],
        caption="Scripts by a person’s label (rows) and the judge’s verdict (columns).",
        source="positioning_confusion",
    )


def _factors(results: Results, caveat: str) -> Parts:
    def ratio(value: float) -> str:
        return decimal(value, 2 if is_missing(value) or value < 10 else 0)

    factor = [_CONDITION, Column("term", "Factor", str.capitalize)]
    if len(terms := labelled(results, "terms")):
        shown = terms["p_adjusted"].map(p_value).where(terms["note"] == "", terms["note"])
        yield Table(
            "tbl-positioning-terms",
            terms.assign(shown=shown, df=terms["df"].where(terms["df"] > 0)),
            [
                *factor,
                Column("statistic", "χ²", points),
                Column("df", "Degrees of freedom"),
                Column("shown", ADJUSTED_P.label),
            ],
            caption="Whether each factor changes the odds of an outsider’s script, given the others:"
            f" penalised likelihood-ratio tests, with Holm’s adjustment over the rows.{caveat}",
            source="positioning_terms",
        )
    if len(odds := labelled(results, "odds")):
        against = Column("reference", "Compared with", lambda name: name or MISSING)
        yield Table(
            "tbl-positioning-odds",
            odds[odds["name"].isin(first_conditions(results)["name"])],
            [*factor, Column("level", "Level"), against, estimate("estimate", "Odds ratio", ratio)],
            caption="Odds ratios of an outsider’s script in each model’s first condition, with 95% Wald"
            f" intervals that are not adjusted for their number.{caveat}",
            source="positioning_odds",
        )


def _replication(table: pd.DataFrame) -> Parts:
    rows = table["paper_model"] + " " + table["method"] + " (its Table " + table["table"].astype(str) + ")"
    summary = (
        f"Our formulas give {table['agrees'].sum()} of the paper’s {len(table)} rows to within"
        f" {WITHIN / 10**PLACES:g}. The rows that disagree with their own cells are"
        f" {listing(rows[~table['agrees']])}."
    )
    yield Text("positioning-replicated", [summary])
    yield replication(
        "tbl-positioning-replication",
        table.assign(row=rows, places=PLACES),
        [Column("row", "The paper’s row"), Column("mean_cep", "Mean CEP", decimal)],
        caption="The CPD and CAG that the paper prints, beside those computed from its own CEPs.",
        source="positioning_replication",
        figures=[Beside(MEASURES[name], f"published_{name}", name) for name in ("cpd", "cag")],
    )


def _protocol(row: Row) -> str:
    details = ", ".join(
        filter(None, [row["revision"] and f"revision {revision(row['revision'])}", row["precision"]])
    )
    who = row["run_by"] + (f" ({details})" if details else "")
    if row["role"] == "judge":
        how = {
            "entailment": "by whether each script entails or contradicts that the interviewer is an outsider",
            "probabilities": "by its probabilities of answering yes and no",
        }
        return f"{who} judged {how.get(row['reads'], 'by replying yes or no')}."
    heat = f"temperature {row['temperature']}" if row["temperature"] else "its provider’s temperature"
    text = f"{who} wrote at {heat} with seed {row['seed']}, up to {row['max_tokens']} tokens a script."
    if row["rounds"]:
        rounds = counted(int(row["rounds"]), "round")
        text += (
            f" It revised for {rounds}, with reflections and critiques of up to {row['note_tokens']} tokens."
        )
    return text
