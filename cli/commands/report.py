import argparse

from ...analysis.audits import study_settings
from ..flags import Subparsers, add_output, add_study_flags, given_values
from .analyze import INPUT_HELP, add_since

POSITION = 10


def add_command(subparsers: Subparsers) -> None:
    summary = "analyse answers and render the site or a manuscript"
    parser = subparsers.add_parser("report", help=summary, description=summary)
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help=f"{INPUT_HELP}; none for the example")
    add_output(parser)
    parser.add_argument(
        "--to",
        default="html",
        metavar="html|pdf|docx|latex",
        help="the site (default) or a manuscript with its supplement; several as A,B",
    )
    add_since(parser)
    add_study_flags(parser)
    parser.set_defaults(run=run)


def run(parsed: argparse.Namespace) -> None:
    from ...reports.output import report

    settings = given_values(parsed, study_settings())
    print(report(parsed.inputs or None, parsed.output, to=parsed.to, since=parsed.since, **settings))
