import argparse
import shlex
import textwrap
from pathlib import Path

from ...analysis.people.options import PeopleOptions
from ...analysis.survey.options import RespondentOptions, SurveyOptions
from ...core.errors import InputError
from ...core.options import Options
from ..flags import Subparsers, add_flags, add_output, given_values

POSITION = 40
_BY_COLUMN = ("bands", "labels")


def add_command(subparsers: Subparsers) -> None:
    summary = "count respondents' answers to a questionnaire, or fit the cultural map from them"
    parser = subparsers.add_parser("survey", help=summary, description=summary)
    parser.add_argument(
        "files",
        nargs="+",
        metavar="FILE",
        help="a .sav, .dta, .csv, .xlsx, .rds or Parquet file, zipped or not",
    )
    add_output(parser, "the folder for the tables, and for people.csv or reference.json")
    parser.add_argument(
        "--by",
        action="append",
        metavar="A,B",
        help="the columns whose values make the populations, as country,sex,age; repeat it for another set. "
        "For the map, one column, whose groups are placed within each country",
    )
    add_flags(parser, RespondentOptions, "respondents")
    shared = [*RespondentOptions.model_fields, "by"]
    add_flags(parser, PeopleOptions, "counting answers", leave_out=[*shared, *_BY_COLUMN])
    for name in _BY_COLUMN:
        text = PeopleOptions.model_fields[name].description
        parser.add_argument(f"--{name}", action="append", metavar="COLUMN=…", help=text)
    add_flags(parser, SurveyOptions, "fitting the map", leave_out=shared)
    parser.set_defaults(run=run)


def run(parsed: argparse.Namespace) -> None:
    if parsed.questionnaire is None and parsed.items is None:
        _refuse_flags(parsed, PeopleOptions, SurveyOptions, "needs --questionnaire or --items")
        _fit(parsed)
    else:
        _refuse_flags(
            parsed, SurveyOptions, PeopleOptions, "is for fitting the map, not for counting answers"
        )
        _tabulate(parsed)


def _refuse_flags(parsed: argparse.Namespace, unused: type[Options], used: type[Options], why: str) -> None:
    for name in given_values(parsed, unused):
        if name not in used.model_fields:
            raise InputError(f"--{name.replace('_', '-')} {why}.")


def _fit(parsed: argparse.Namespace) -> None:
    from ...analysis.survey.run import fit_survey
    from ...reports.output import save
    from ...reports.terminal import headlines

    fitted = fit_survey(
        parsed.files, **given_values(parsed, SurveyOptions) | {"by": (parsed.by or [None])[-1]}
    )
    has_intervals = fitted.results.settings["resamples"] is not None
    save(fitted.results, parsed.output, {"reference.json": fitted.reference.to_json()}, figures=has_intervals)
    print(headlines(fitted.results))


def _tabulate(parsed: argparse.Namespace) -> None:
    from ...analysis.people.run import QUESTIONNAIRE_FILE, tabulate_survey
    from ...reports.output import save
    from ...reports.people.sentences import coverage, sample
    from ...reports.terminal import headlines, printable
    from ...survey.people import PEOPLE_FILE

    by = [[name.strip() for name in names.split(",") if name.strip()] for names in parsed.by or ()]
    options = given_values(parsed, PeopleOptions)
    options["by"] = by
    counted = tabulate_survey(parsed.files, **options)
    save(counted.results, parsed.output, counted.files, figures=False)

    folder: Path = parsed.output
    questionnaire = (
        folder / QUESTIONNAIRE_FILE if QUESTIONNAIRE_FILE in counted.files else parsed.questionnaire
    )
    flags = shlex.join(["--questionnaire", str(questionnaire), "--people", str(folder / PEOPLE_FILE)])
    written = [*counted.files, *["tables/people_scores.csv"] * ("people_scores" in counted.results.tables)]
    print(headlines(counted.results), end="\n\n")
    print(textwrap.fill(printable(f"{sample(counted.results)} {coverage(counted.results)}"), 100), end="\n\n")
    print(f"Wrote {', '.join(str(folder / name) for name in written)}. Next, ask a model and compare:")
    print(f"  culturestat collect questionnaire {flags} --model MODEL -o answers.jsonl")
    print(f"  culturestat report answers.jsonl {flags} -o report")
