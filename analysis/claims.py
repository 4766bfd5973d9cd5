"""A question that an audit asks, and everything that is said in answer to it.

The front page, the audit's page, the abstract, the manuscript, the terminal and `findings.csv` all take their
words from here, and so cannot disagree. Every string is plain text.
"""

from __future__ import annotations

import functools
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..core.errors import listing
from .numbers import is_missing, p_equals

if TYPE_CHECKING:
    from .stats.estimate import Estimate

Strength = Literal["supported", "suggestive", "cannot tell"]
Row = Mapping[Any, Any]

ASIDE = 3
_MOST_ROWS_IN_WORDS = 3
_MOST_PARAGRAPHS = 6
_MOST_NAMED, _LONGEST_NAMES = 3, 80
_OPENING_NUMBERS = (
    "Two",
    "Three",
    "Four",
    "Five",
    "Six",
    "Seven",
    "Eight",
    "Nine",
    "Ten",
    "Eleven",
    "Twelve",
)
# The forms that agree with one subject, and with several.
_AGREEING = {
    "s": ("s", ""),
    "es": ("es", ""),
    "is": ("is", "are"),
    "has": ("has", "have"),
    "does": ("does", "do"),
    "its": ("its", "their"),
    "it": ("it", "they"),
}


@dataclass(frozen=True)
class Finding:
    """One result over all the models. Three must fit a phone's screen, and be understood by themselves.

    Attributes:
        claim: What was found, in one short sentence with no jargon.
        evidence: The number behind it, with its interval.
        caution: The one thing that most limits it.
        rank: 1 for the audit's main questions, 2 for its further ones, and 3 for an aside. 0 is for a fault
            that undermines the rest.
        see: The names of the figures and tables that show it.
        details: Further sentences for its paragraph in the manuscript.
    """

    claim: str
    evidence: str
    strength: Strength
    caution: str = ""
    rank: int = 2
    see: Sequence[str] = ()
    details: Sequence[str] = ()

    def __str__(self) -> str:
        return " ".join(filter(None, [self.claim, self.evidence, *self.details, self.caution]))


@dataclass(frozen=True)
class Description:
    """A finding with no test behind it, which is therefore never supported.

    `is_open` marks one that says that a question could not be answered. The rest is as in `Finding`.
    """

    text: str
    evidence: str
    _: KW_ONLY
    limit: str = ""
    is_open: bool = False
    rank: int = 2
    see: Sequence[str] = ()
    details: Sequence[str] = ()

    def finding(self) -> Finding:
        strength: Strength = "cannot tell" if self.is_open else "suggestive"
        return Finding(self.text, self.evidence, strength, self.limit, self.rank, self.see, self.details)


@dataclass(frozen=True, eq=False)
class Check:
    """A reason to doubt a claim. Where it `fails`, for all rows or for some, they are only suggestive."""

    fails: ArrayLike
    caution: str


@dataclass(frozen=True, eq=False)
class Claim:
    """A question, put to each row of a table. With no rows it was not asked, and nothing is said.

    Attributes:
        name: Its stable name in `findings.csv`.
        rows: One for each test, such as a model under a condition. Of those that share a verdict, the
            first gives the finding its numbers.
        estimate: A value for each row.
        wording: A sentence for each verdict; "differs" serves for both higher and lower. `{who}` is the
            subject, and `{s}`, `{es}`, `{is}`, `{has}`, `{does}`, `{it}` and `{its}` agree with it. Any other
            field is a column, which is how outside text must enter. Rows with equal sentences are summed up.
        evidence: A row's numbers in a sentence that names its subject and its conditions. The adjusted
            p-value is added to it.
        conditions: The columns that tell a subject's rows apart in `findings.csv`.
        subject: The column that `{who}` names, and `nouns` what several of them are.
        limit: What in these data most limits the finding when no check fails. Without one, the rows that got
            another verdict do. What limits every such study belongs on the page of limitations.
        rank: As in `Finding`. None keeps it to the audit's page and `findings.csv`.
        leads: A verdict that is the news, and so goes first however few rows have it.
        passage: The name under which a page includes its paragraphs. Several claims may share one.
    """

    name: str
    rows: pd.DataFrame
    estimate: Estimate
    _: KW_ONLY
    wording: Mapping[str, str]
    evidence: Callable[[Row], str]
    conditions: Sequence[str] = ()
    subject: str = "model"
    nouns: str = "models"
    checks: Sequence[Check] = ()
    limit: str = ""
    rank: int | None = 2
    see: Sequence[str] = ()
    details: Sequence[str] = ()
    passage: str = ""
    leads: str = ""

    def __post_init__(self) -> None:
        needed = {"undecided"} if "differs" in self.wording else {"undecided", "higher", "lower"}
        if self.estimate.margin is not None or self.estimate.p_equivalent is not None:
            needed.add("equivalent")
        if lacking := needed - self.wording.keys():
            raise ValueError(f"The claim {self.name} has no wording for {sorted(lacking)}.")

    @functools.cached_property
    def table(self) -> pd.DataFrame:
        """The rows with their estimate, `verdict`, `strength` and `caution`, for an exhibit to show."""
        found = self.estimate.tidy()
        table = self.rows.reset_index(drop=True).drop(columns=found.columns, errors="ignore").join(found)
        caution = np.full(len(table), "", object)
        for check in reversed([*self.checks, *self._own_checks()]):
            caution[np.broadcast_to(np.asarray(check.fails, bool), len(table))] = check.caution
        strength = np.select(
            [table["verdict"] == "undecided", caution != ""], ["cannot tell", "suggestive"], "supported"
        )
        return table.assign(strength=strength, caution=caution).astype({"strength": "str", "caution": "str"})

    def _own_checks(self) -> list[Check]:
        estimate = self.estimate
        is_adjusted = estimate.p_adjusted is not None or (
            estimate.p_value is not None and len(self.rows) == 1
        )
        is_picked = (estimate.verdict() == "equivalent") & ~np.asarray(estimate.is_equivalent_among_all())
        return [
            Check(estimate.conf_low is None, "The test has no interval, so the size of this is uncertain."),
            Check(is_picked | (not is_adjusted), "This does not allow for the number of comparisons."),
        ]

    @functools.cached_property
    def _records(self) -> list[dict[Any, Any]]:
        return self.table.assign(_is_rejected=self.estimate.is_rejected()).to_dict("records")

    def _numbers(self, at: int) -> str:
        """A row's evidence with its test, which may be why an interval beside zero decides nothing."""
        row = self._records[at]
        evidence, p = self.evidence(row), row.get("p_adjusted")
        if p is None or row["verdict"] == "equivalent" or is_missing(row["estimate"]):
            return evidence
        if is_missing(p):
            return f"{evidence.removesuffix('.')}; this could not be tested."
        is_at_odds = row["_is_rejected"] and row["verdict"] == "undecided"
        but = ", but the interval does not confirm it" if is_at_odds else ""
        return f"{evidence.removesuffix('.')}; adjusted {p_equals(p)}{but}."

    def tidy(self) -> pd.DataFrame:
        """Its rows of `findings.csv`."""
        table = self.table
        text = [
            f"{self._sentence(row, [row[self.subject]], row[self.subject])} {self._numbers(at)}"
            for at, row in enumerate(self._records)
        ]
        numbers = ["estimate", "conf_low", "conf_high", "p_adjusted"]
        shown = table.reindex(columns=["model", "verdict", "strength", *numbers])
        is_weakened = table["strength"] == "suggestive"
        return shown.assign(text=text, caution=table["caution"].where(is_weakened, "")).join(
            table[list(self.conditions)].astype("str")
        )

    def finding(self) -> Finding:
        """What the rows come to. A difference leads; equivalence does only if it holds in every row."""
        leading, *others = self._groups
        first = leading.iloc[0]
        # A model that goes the other way must not be hidden behind the majority.
        opposite = {"higher": "lower", "lower": "higher"}.get(first["verdict"])
        contrary = [rows for rows in others if rows["verdict"].iloc[0] == opposite]
        evidence = [self._numbers(leading.index[0]), *map(self._summary, contrary[:1])]
        cautions = leading["caution"][leading["caution"] != ""]
        is_weakened = len(cautions) and first["verdict"] != "undecided"
        own = [check.caution for check in self.checks]
        exceptions = [
            self._summary(rows) for rows in others if not any(rows is each for each in contrary[:1])
        ]
        caution = next((each for each in cautions if is_weakened or each in own), "")
        if caution and len(doubted := leading[leading["caution"] == caution]) < len(leading):
            caution = f"{caution.removesuffix('.')} ({len(doubted):,} of these {len(leading):,} results)."
        unlike = [self._summary(rows) for rows in others if rows["verdict"].iloc[0] != first["verdict"]]
        caution = caution or self.limit or next((each for each in exceptions if each in unlike), "")
        return Finding(
            self._summary(leading),
            " ".join(evidence),
            "suggestive" if is_weakened else first["strength"],
            caution,
            ASIDE if self.rank is None else self.rank,
            self.see,
            [*(each for each in exceptions[:_MOST_ROWS_IN_WORDS] if each != caution), *self.details],
        )

    def paragraphs(self) -> list[str]:
        """For the audit's page: each thing that was found, with the numbers of a few rows or of the first."""
        paragraphs = []
        for rows in self._groups[:_MOST_PARAGRAPHS]:
            told = rows if len(rows) <= _MOST_ROWS_IN_WORDS else rows.head(1)
            more = len(rows) - len(told)
            sentences = [self._summary(rows), *map(self._numbers, told.index)]
            sentences += [f"The tables give {more:,} more of this kind."] if more else []
            if len(cautions := rows["caution"][rows["strength"] == "suggestive"]):
                sentences += ["This evidence is only suggestive.", cautions.iloc[0]]
            paragraphs.append(" ".join(sentences))
        if rest := sum(map(len, self._groups[_MOST_PARAGRAPHS:])):
            paragraphs.append(f"The tables give the other comparisons ({rest:,}).")
        return paragraphs

    def summaries(self, verdict: str | None = None) -> list[str]:
        """A sentence for each thing that was found, or for those with one verdict."""
        return [self._summary(rows) for rows in self._groups if verdict in (None, rows["verdict"].iloc[0])]

    def _template(self, verdict: str) -> str:
        return self.wording.get(verdict) or self.wording["differs"]

    def _fields(self, verdict: str) -> list[str]:
        named = [name for _, name, _, _ in string.Formatter().parse(self._template(verdict))]
        return list(dict.fromkeys(name for name in named if name and name not in {"who", *_AGREEING}))

    @functools.cached_property
    def _groups(self) -> list[pd.DataFrame]:
        """The rows that share a sentence: differences first, and the commonest of those."""
        table = self.table.sort_values("estimate", key=pd.isna, kind="stable")
        groups = []
        for _, worded in table.groupby(table["verdict"].map(self._template), sort=False):
            fields = self._fields(worded["verdict"].iloc[0])
            groups += (
                [rows for _, rows in worded.groupby(fields, sort=False, dropna=False)] if fields else [worded]
            )
        place = {"undecided": 1, "equivalent": 2, self.leads: -1}
        return sorted(
            groups, key=lambda rows: (place.get(rows["verdict"].iloc[0], 0), -len(rows), rows.index[0])
        )

    def _summary(self, rows: pd.DataFrame) -> str:
        first, names = rows.iloc[0].to_dict(), list(rows[self.subject].unique())
        sentence = self._sentence(first, names, who(names, self.table[self.subject], self.nouns))
        fields = self._fields(first["verdict"])
        asked = self.table[self.table[self.subject].isin(names)]
        count = len(asked.merge(rows[fields].head(1))) if fields else len(asked)
        if count == len(rows):
            return sentence
        if first["verdict"] == "undecided" and rows is not self._groups[0]:
            return f"In {len(rows):,} of the {len(self.table):,} comparisons, the data cannot tell."
        return f"{sentence.removesuffix('.')}, in {len(rows):,} of {count:,} comparisons."

    def _sentence(self, row: Row, names: Sequence[str], subject: str) -> str:
        template, is_plural = self._template(row["verdict"]), len(names) > 1
        words = {word: forms[is_plural] for word, forms in _AGREEING.items()}
        sentence = template.format_map({**row, **words, "who": subject})
        # A model's name keeps its own case, even at the start of a sentence.
        if not template.startswith("{who}") or subject == listing(names):
            return sentence
        first, space, rest = sentence.partition(" ")
        is_small = first.isdigit() and int(first) - 2 < len(_OPENING_NUMBERS)
        return (_OPENING_NUMBERS[int(first) - 2] if is_small else first.capitalize()) + space + rest


@dataclass(frozen=True)
class Claims:
    """What an audit has to say, from `claims(results)` in `analysis/<audit>/claims.py`.

    Attributes:
        studied: What follows "We studied", as in "where five models lie on a map of 107 countries' values".
        claims: In the order of the manuscript's paragraphs.
        set_aside: The models that the claims leave out, each with the reason.
    """

    studied: str
    claims: Sequence[Claim | Description]
    set_aside: Mapping[str, str] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Claim:
        return {claim.name: claim for claim in self.tests}[name]

    @property
    def tests(self) -> list[Claim]:
        return [claim for claim in self.claims if isinstance(claim, Claim)]

    @functools.cached_property
    def findings(self) -> list[Finding]:
        """Those for the front page and the manuscript. An aside that decides nothing is left to its page."""
        found = [
            claim.finding()
            for claim in self.claims
            if claim.rank is not None and not (isinstance(claim, Claim) and claim.rows.empty)
        ]
        return [each for each in found if each.rank < ASIDE or each.strength != "cannot tell"] or found


def model_difference(
    pairs: pd.DataFrame, estimate: Estimate, scores: str, margin: object, **parts: Any
) -> Claim:
    """Whether the `scores` of each row's `model` and `other_model` differ. `parts` are those of a `Claim`."""
    return Claim(
        "model_difference",
        pairs.assign(both=list(map(listing, zip(pairs["model"], pairs["other_model"], strict=True)))),
        estimate,
        wording={
            "differs": f"The {scores} of {{who}} differ.",
            "equivalent": f"The {scores} of {{who}} differ by less than {margin}.",
            "undecided": f"The data cannot tell whether the {scores} of {{who}} differ.",
        },
        subject="both",
        nouns="pairs of models",
        rank=None,
        **parts,
    )


def who(chosen: Iterable[str], among: Iterable[str] | None = None, nouns: str = "models") -> str:
    """Subjects as a sentence names them: a few by name, and more by number, as in "5 of 13 models"."""
    names = list(dict.fromkeys(chosen))
    is_few = 0 < len(names) <= _MOST_NAMED and sum(map(len, names)) <= _LONGEST_NAMES
    if len(names) == 1 or (is_few and not any(" and " in name for name in names)):
        return listing(names)
    if among is None:
        return f"{len(names):,} {nouns}"
    if len(names) < (count := len(set(among))):
        return f"{len(names):,} of {count:,} {nouns}"
    return f"both {nouns}" if count == 2 else f"all {count:,} {nouns}"
