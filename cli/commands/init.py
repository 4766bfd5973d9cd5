import argparse
import shlex

from ..flags import Subparsers

POSITION = 70


def add_command(subparsers: Subparsers) -> None:
    summary = "write a study to edit: study.yml, sample answers and the site's pages"
    parser = subparsers.add_parser("init", help=summary, description=summary)
    parser.add_argument("folder", metavar="DIR")
    parser.add_argument(
        "--questionnaire",
        metavar="NAME",
        help="also write out this questionnaire to edit: iw10, vsm2013 or a file",
    )
    parser.set_defaults(run=run)


def run(parsed: argparse.Namespace) -> None:
    from ...reports.starter import init_study

    study = init_study(parsed.folder, parsed.questionnaire)
    print(
        f"Wrote {study}. Put your files in {study.parent / 'data'} in place of the synthetic one, then run:"
    )
    print(f"  culturestat report {shlex.quote(str(study))} -o {shlex.quote(str(study.parent / 'out'))}")
