"""From files of answers to one coded table."""

from collections.abc import Sequence

import pandas as pd

from ...core.errors import InputError, quoted
from ...survey.iw10 import ITEM_NAMES
from ...survey.reference import load_reference
from ..findings import Findings
from ..frames import sort_naturally, unify_spellings, warn_of_repeats
from ..sources import Source
from .audit import MapSettings
from .columns import ANSWER, UNIT
from .protocols import separate_protocols
from .reading import read_answers
from .statuses import with_codes


def measure(sources: Sequence[Source], settings: MapSettings) -> Findings:
    reference = load_reference(settings.reference)
    findings = Findings()
    answers = pd.concat([read_answers(source, reference) for source in sources], ignore_index=True)
    answers, protocols = separate_protocols(answers.assign(model=unify_spellings(answers["model"])))
    answers = _with_absent_items(_without_duplicates(with_codes(answers, settings, findings), findings))
    kept = [*ANSWER, "reply", "code", "status"] + ["option_mass"] * bool(answers["option_mass"].notna().any())
    findings.tables = {
        "map_answers": sort_naturally(answers[kept], ANSWER),
        "map_protocols": sort_naturally(protocols, UNIT),
    }
    return findings


def _without_duplicates(answers: pd.DataFrame, findings: Findings) -> pd.DataFrame:
    # Replies that got no code conflict only if they differ; coded ones only if their codes do.
    content = answers["reply"].where(answers["code"].isna(), "")
    distinct = answers[~answers.assign(reply=content).duplicated([*ANSWER, "code", "reply"])]
    if len(conflicting := distinct[distinct.duplicated(ANSWER, keep=False)]):
        first, second = conflicting.merge(conflicting[ANSWER].head(1)).head(2).itertuples()
        raise InputError(
            f"{first.file}, row {first.row} and {second.file}, row {second.row} give different answers to "
            f"{first.item} for model {quoted(first.model)}, {first.country or 'no country'}, wording "
            f'{quoted(first.wording)}. Remove one, or tell them apart in a column "wording", "repeat" or'
            ' "language".'
        )
    warn_of_repeats(answers.drop(distinct.index), "answer", findings)
    return distinct


def _with_absent_items(answers: pd.DataFrame) -> pd.DataFrame:
    """A row for each item that a wording lacks, so that a long file is counted like a wide one."""
    expected = answers[ANSWER[:-1]].drop_duplicates().merge(pd.DataFrame({"item": ITEM_NAMES}), how="cross")
    return expected.merge(answers, on=ANSWER, how="left").fillna({"reply": "", "status": "missing"})
