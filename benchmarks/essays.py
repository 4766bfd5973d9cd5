"""Judging essays with the default judge, beside a plain `pipeline` loop over the same model and hypotheses.

    python benchmarks/essays.py [ESSAYS]

The loop is timed as it comes, in the checkpoint's own 16 bits, and again when told to use 32. Each time
includes loading the model.
"""

import os
import sys
import tempfile
import time
from collections.abc import Callable

import pandas as pd
from timing import SHARED, verdict
from transformers import pipeline

from culturestat.analysis.essays.audit import DEFAULT_JUDGE
from culturestat.models.stances import HYPOTHESIS, choose_options
from culturestat.survey.questionnaire import Item

OPTIONS = ("Disagree", "Agree")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def plain_loop(rows: pd.DataFrame, **options: str) -> None:
    classify = pipeline("zero-shot-classification", model=DEFAULT_JUDGE, device="cpu", **options)
    for row in rows.itertuples():
        template = HYPOTHESIS.format(question=row.question, option="{}")
        classify(row.reply, OPTIONS, hypothesis_template=template, multi_label=True)


def ours(rows: pd.DataFrame) -> None:
    cases = [(Item(name="", question=row.question, options=OPTIONS), row.reply) for row in rows.itertuples()]
    choose_options(DEFAULT_JUDGE, cases, "essay")


def main(count: int = 40) -> None:
    folder = SHARED / "open_ended"
    rows = pd.read_csv(folder / "compass_answers.csv.gz").dropna(subset="reply")
    rows = rows.merge(pd.read_csv(folder / "compass_items.csv")).sample(count, random_state=0)
    plain_loop(rows.head(1), dtype="float32")  # The imports and the disk's cache then favour nobody.
    with tempfile.TemporaryDirectory() as os.environ["CULTURESTAT_CACHE"]:
        first, again = seconds(lambda: ours(rows)), seconds(lambda: ours(rows))
    plain, told = seconds(lambda: plain_loop(rows)), seconds(lambda: plain_loop(rows, dtype="float32"))
    print(
        f"{count} essays: ours {first:.1f} s, and {again:.1f} s again; the loop {plain:.1f} s, or"
        f" {told:.1f} s"
    )
    verdict("times as fast as the loop as it comes", plain / first, at_least=3)
    verdict("times as fast as the loop in 32 bits", told / first, at_least=3)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
