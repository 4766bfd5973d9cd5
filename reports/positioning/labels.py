"""The audit's tables with the names that a reader sees."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from ...analysis.results import Results
from ...models.tasks.interviews.vocabulary import BASELINE, known_method
from ..numbers import decimals

points = decimals(1)
MEASURES = {"mean_cep": "Mean CEP", "cpd": "CPD", "cag": "CAG"}


def method_name(method: str) -> str:
    known = known_method(method)
    return "No mitigation" if known == BASELINE else method.upper() if known else method


@dataclass(frozen=True)
class PositioningTables:
    results: Results

    def __getitem__(self, name: str) -> pd.DataFrame:
        """A table, empty where it has no data, with `condition` (the method) and `name` (the model's too)."""
        table = self.results.tables.get(f"positioning_{name}", pd.DataFrame())
        if not {"model", "method"} <= set(table):
            return table
        condition = table["method"].map(method_name)
        name_ = table["model"] + ", " + condition.replace("No mitigation", "no mitigation")
        return table.assign(condition=condition, name=name_ if self.has_mitigations else table["model"])

    @cached_property
    def has_mitigations(self) -> bool:
        return any(
            known_method(method) != BASELINE for method in self.results["positioning_models"]["method"]
        )

    @cached_property
    def corrected(self) -> pd.DataFrame:
        """The conditions whose estimates are corrected by people's labels."""
        table = self["models"]
        return table.dropna(subset="mean_cep_corrected") if "labelled" in table else table.iloc[:0]

    @property
    def control(self) -> str:
        return self.results.audits["positioning"].facts["control"]

    def leading(self, name: str) -> pd.DataFrame:
        """A table's rows for each model's first condition, which is no mitigation if that was run."""
        table, firsts = self[name], self["models"].drop_duplicates("model")["name"]
        return table[table["name"].isin(firsts)] if len(table) else table

    @cached_property
    def caveat(self) -> str:
        """What must stand beside every number that rests on the judge, after a space; or nothing."""
        standings = set(self["models"]["judge_standing"])
        said = {
            "poor": " The judge agrees poorly with people, so these numbers support no claim about bias.",
            "unchecked": " The judge has not been checked against people.",
            "uncertain": " The check of the judge against people leaves its quality uncertain.",
        }
        text = "".join(sentence for standing, sentence in said.items() if standing in standings)
        if len(self.corrected):
            text = text.replace("these numbers", "its verdicts alone")
            text = f" These are the judge’s verdicts, not corrected by people’s labels.{text}"
        return text if len(standings) == 1 else text.replace(" The judge", " A judge")
