import argparse

from ...analysis.ce.audit import ExpressivenessSettings
from ..flags import Subparsers, add_flags, add_output, given_values

POSITION = 30


def add_command(subparsers: Subparsers) -> None:
    summary = "audit the weights of Cultural Expressiveness"
    parser = subparsers.add_parser("weights", help=summary, description=summary)
    parser.add_argument(
        "inputs", nargs="+", metavar="INPUT", help="responses, component scores or a results folder"
    )
    add_output(parser)
    parser.add_argument("--site", action="store_true", help="render the pages too, with the live sliders")
    add_flags(parser, ExpressivenessSettings, "settings")
    parser.set_defaults(run=run)


def run(parsed: argparse.Namespace) -> None:
    from ...analysis.ce.weights.run import audit_weights
    from ...reports.ce.terminal import weights_summary
    from ...reports.output import report, save

    results = audit_weights(parsed.inputs, **given_values(parsed, ExpressivenessSettings))
    if not parsed.site:
        save(results, parsed.output)
    page = report(results, parsed.output).with_name("ce-weights.html") if parsed.site else None
    print(weights_summary(results), *([page] if page else []), sep="\n\n")
