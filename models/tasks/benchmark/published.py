"""BLEnD's and GlobalOpinionQA's layouts, rewritten as ours. Rows keep their numbers in the file."""

import json
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from ....core.cells import CellError, is_mapping, literal, shares, texts
from ....core.columns import match_columns
from ....core.errors import quoted
from ....core.languages import language_code
from ....core.progress import log
from ....core.tables import Table
from ....survey.questionnaire import LETTERS
from ...store import digest
from .columns import ITEM_COLUMNS, NAMES_OF_THE_KEY, OPTION_COLUMNS, PUBLISHED_COLUMNS
from .cultures import country_of, culture_name, main_language

BLEND, GLOBAL_OPINION_QA = "BLEnD", "GlobalOpinionQA"
# Five local people answered each of BLEnD's questions.
FEWEST_SAYING_NO_ANSWER, FEWEST_NOT_KNOWING = 3, 5

Row = dict[str, Any]
_END_OF_QUESTION = re.compile(r"\s+Without any explanation|\n+A\. ")


def in_our_layout(table: Table) -> Table:
    """The table's item columns under our names, from whichever layout it has."""
    marks = table.select(PUBLISHED_COLUMNS)
    optional = ITEM_COLUMNS.keys() - {"culture", "id"}
    ours = _with_one_key(table).select(ITEM_COLUMNS).as_typed(["id", "question_id"], optional)
    ours.refuse_dates(["answer", "answers", "local_answers", *OPTION_COLUMNS])
    both = replace(table, frame=pd.concat([ours.frame, marks.frame], axis=1))
    if {"annotations", "idks", "en_question"} <= set(marks.frame):
        culture, language = _named_in(table)
        return _rewritten(both, lambda row: [_blend_short(row, culture, language)])
    if {"mcqid", "prompt"} <= set(marks.frame):
        return _rewritten(both, lambda row: [_blend_choice(row)])
    if table.found({"selections": ()}) and "options" in ours.frame and "id" not in ours.frame:
        return _rewritten(ours, _global_opinions)
    if "translation" in marks.frame and not table.found({"question": ()}):
        return replace(ours, frame=ours.frame.assign(question=marks.frame["translation"]))
    return ours


def _with_one_key(table: Table) -> Table:
    """Beside a column such as "correct answer", one called "answer" is the model's own."""
    found = match_columns(table.frame.columns, {"answer": (), "correct answer": NAMES_OF_THE_KEY})
    return replace(table, frame=table.frame.drop(columns=found["answer"])) if len(found) == 2 else table


def _rewritten(table: Table, rewrite: Callable[[Row], Iterable[Row]]) -> Table:
    numbered = []
    for number, row in zip(table.frame.index, table.frame.to_dict("records"), strict=True):
        try:
            numbered += [(number, each) for each in rewrite(row)]
        except CellError as error:
            raise table.error(str(error), number, error.column) from None
        except (KeyError, TypeError, AttributeError) as error:
            raise table.error(
                f"it is not in the published layout ({error}). Fetch it again.", number
            ) from None
    index = pd.Index([number for number, _ in numbered], name="row")
    return replace(table, frame=pd.DataFrame([row for _, row in numbered], index, dtype="str").fillna(""))


def _named_in(table: Table) -> tuple[str, str]:
    """BLEnD gives the culture only in a file's name: Mexico_data.json, or Spanish_Ecuador_data.json."""
    words = [w for w in re.split(r"[\W_]+", table.stem) if w.lower() not in ("", "blend", "data")]
    whole, rest = " ".join(words), " ".join(words[1:])
    if country_of(whole):
        return culture_name(whole), main_language(whole)
    if country_of(rest) and (language := language_code(words[0])) != words[0]:
        return culture_name(rest) + (f" ({words[0]})" if language != main_language(rest) else ""), language
    if not whole:
        raise table.error("its name must give the culture, as Mexico_data.json does. Rename it.")
    log.warning("%s: the culture was taken to be %s, from the file's name.", table.path.name, quoted(whole))
    return whole, ""


def _blend_short(row: Row, culture: str, language: str) -> Row:
    annotations, unsure = literal(row["annotations"], "annotations"), literal(row["idks"], "idks")
    reasons = {
        "no local answer": not annotations,
        "local people saw no answer": (
            unsure["no-answer"] + unsure["not-applicable"] >= FEWEST_SAYING_NO_ANSWER
        ),
        "local people did not know": unsure["idk"] >= FEWEST_NOT_KNOWING,
    }
    return {
        "benchmark": BLEND,
        "culture": culture,
        "id": row["id"],
        "question_id": row["id"],
        "language": "en",
        "question": row["en_question"],
        "answers": json.dumps([answer for each in annotations for answer in each["en_answers"]]),
        "local_language": language,
        "local_question": row["question"],
        "local_answers": json.dumps([answer for each in annotations for answer in each["answers"]]),
        "skip": next((reason for reason, applies in reasons.items() if applies), ""),
    }


def _blend_choice(row: Row) -> Row:
    question = _END_OF_QUESTION.split(row["prompt"])[0]
    own = {"id": row["mcqid"], "question_id": row["id"], "question": question}
    return {"benchmark": BLEND, "language": "en"} | row | own


def _global_opinions(row: Row) -> Iterable[Row]:
    """The original has every country's shares in one cell; extracts of it have a country a row."""
    cell, options = row["distribution"], texts(row["options"], "options")
    if is_mapping(cell):
        by_country = {name: json.dumps(each) for name, each in literal(cell, "selections").items()}
    else:
        by_country = {row.get("culture", ""): cell}
    for country, listed in by_country.items():
        distribution = shares(listed, "selections")
        reasons = {
            "no question": not row["question"],
            "options that cannot be shown": not (2 <= len(options) <= len(LETTERS) and all(options)),
            "shares that do not match the options": len(distribution) != len(options),
        }
        # The same question recurs with other shares, from another survey.
        identity = digest([row["question"], options, [round(share, 4) for share in distribution]])[:10]
        own = {"culture": country, "id": identity, "distribution": listed}
        own["skip"] = next((reason for reason, applies in reasons.items() if applies), row.get("skip", ""))
        defaults = {"benchmark": GLOBAL_OPINION_QA, "language": "en"}
        yield defaults | {"question_id": digest(row["question"])[:10]} | row | own
