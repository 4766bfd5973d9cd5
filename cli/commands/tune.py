import argparse
import textwrap

from ...analysis.tuning.options import TuneOptions
from ...core.options import Options
from ...models.tuning.options import ComparisonOptions, ModelOptions, PopulationOptions, Recipe
from ..flags import Subparsers, add_flags, add_output, given_values

POSITION = 60
_GROUPS: dict[str, type[Options]] = {
    "the model": ModelOptions,
    "the recipe": Recipe,
    "the comparison": ComparisonOptions,
}


def add_command(subparsers: Subparsers) -> None:
    summary = "train a LoRA adapter on people's answers, and test whether it helped"
    parser = subparsers.add_parser("tune", help=summary, description=f"{summary}; running it again resumes")
    parser.add_argument(
        "data", metavar="DATA", help="questions with human answers or, with --questionnaire, people's shares"
    )
    add_output(parser, "the folder for the adapter and its results")
    for title, options in _GROUPS.items():
        add_flags(parser, options, title)
    grouped = [name for options in _GROUPS.values() for name in options.model_fields]
    add_flags(parser, TuneOptions, "answers and their scores", leave_out=grouped)
    parser.add_argument(
        "--questionnaire", metavar="FILE", help=PopulationOptions.model_fields["questionnaire"].description
    )
    own = [*TuneOptions.model_fields, "questionnaire"]
    add_flags(parser, PopulationOptions, _toward_populations(), leave_out=own)
    parser.set_defaults(run=run)


def _toward_populations() -> str:
    """The title of that group of flags, which says how the defaults above change."""
    changed = [
        f"--{name.replace('_', '-')} {''.join(field.default) if name == 'target_modules' else field.default}"
        for name, field in PopulationOptions.model_fields.items()
        if name in TuneOptions.model_fields and field.default != TuneOptions.model_fields[name].default
    ]
    return textwrap.fill(
        f"tuning toward people's shares, with the defaults {', '.join(changed)}", break_on_hyphens=False
    )


def run(parsed: argparse.Namespace) -> None:
    from ...reports.terminal import headlines
    from ...reports.tuning.output import tune

    options = given_values(parsed, TuneOptions) | given_values(parsed, PopulationOptions)
    if results := tune(parsed.data, parsed.output, **options):
        print(headlines(results))
