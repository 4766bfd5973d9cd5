import argparse

from ...analysis.settings import PlanOptions
from ...core.options import check_options
from ..flags import Subparsers, add_flags, given_values

POSITION = 35


def add_command(subparsers: Subparsers) -> None:
    summary = "from a pilot, how many wordings, questions or scripts would detect a difference"
    parser = subparsers.add_parser("plan", help=summary, description=summary)
    parser.add_argument("pilot", metavar="DIR", help="the pilot's results folder")
    add_flags(parser, PlanOptions, "settings")
    parser.set_defaults(run=run)


def run(parsed: argparse.Namespace) -> None:
    from ...analysis.planning import plan_study
    from ...reports.terminal import plan_text

    options = check_options(PlanOptions, given_values(parsed, PlanOptions))
    print(plan_text(plan_study(parsed.pilot, **options.model_dump()), options))
