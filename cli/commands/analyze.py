import argparse

from ...analysis.audits import study_settings
from ..flags import Subparsers, add_output, add_study_flags, given_values

POSITION = 20
INPUT_HELP = "a study.yml, a results folder, a data file, a folder of them, or MODEL=FILE"


def add_command(subparsers: Subparsers) -> None:
    summary = "write tables and figures, and print the main findings"
    parser = subparsers.add_parser("analyze", help=summary, description=summary)
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help=INPUT_HELP)
    add_output(parser)
    add_since(parser)
    add_study_flags(parser)
    parser.set_defaults(run=run)


def add_since(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--since", metavar="DIR", help="an earlier results folder, to show what has moved")


def run(parsed: argparse.Namespace) -> None:
    from ...analysis.results import load_results
    from ...analysis.run import analyze
    from ...reports.output import save, with_changes
    from ...reports.terminal import headlines

    earlier = load_results(parsed.since) if parsed.since else None
    results = with_changes(analyze(parsed.inputs, **given_values(parsed, study_settings())), earlier)
    save(results, parsed.output)
    print(headlines(results))
