"""Command-line flags made from checked options, so that each is defined once."""

import types
import typing
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..analysis.audits import all_audits
from ..analysis.settings import Settings
from ..core.options import Options, Repeated


def add_output(parser: ArgumentParser, what: str = "the results folder", metavar: str = "DIR") -> None:
    parser.add_argument("-o", "--output", type=Path, required=True, metavar=metavar, help=what)


def add_flags(
    parser: ArgumentParser, options: type[Options], title: str = "settings", leave_out: Iterable[str] = ()
) -> None:
    """A group with one flag for each field. A flag that is not given stays None."""
    group = parser.add_argument_group(title)
    skipped, annotations = set(leave_out), typing.get_type_hints(options, include_extras=True)
    for name, field in options.model_fields.items():
        if name in skipped:
            continue
        default = None if field.is_required() else field.default
        shown = ",".join(map(str, default)) if isinstance(default, tuple) else default
        text = (field.description or "") + (
            "" if shown in (None, "") or shown is False else f" (default: {shown})"
        )
        shape = _shape(annotations[name])
        if isinstance(default, tuple) and {type(each) for each in default} == {float}:
            shape["metavar"] = ",".join("X" * len(default))
        group.add_argument(
            f"--{name.replace('_', '-')}", help=text.replace("%", "%%"), required=field.is_required(), **shape
        )


def _shape(annotation: Any) -> dict[str, Any]:
    is_union = typing.get_origin(annotation) in (typing.Union, types.UnionType)
    main = typing.get_args(annotation)[0] if is_union else annotation
    if main == Repeated:
        return {"action": "append", "metavar": "NAME"}
    if typing.get_origin(main) is typing.Annotated:
        main = typing.get_args(main)[0]
    if main is bool:
        return {"action": BooleanOptionalAction}
    if typing.get_origin(main) is typing.Literal:
        return {"choices": typing.get_args(main)}
    if typing.get_origin(main) is tuple:
        return {"metavar": "A,B"}
    return {"metavar": {Path: "FILE", int: "N", float: "X"}.get(main, "NAME")}


def given_values(parsed: Namespace, options: type[Options]) -> dict[str, Any]:
    """The flags that the user gave, by field name."""
    return {
        name: value for name in options.model_fields if (value := getattr(parsed, name, None)) is not None
    }


def add_study_flags(parser: ArgumentParser) -> None:
    """The settings that all audits share, then those of each."""
    parser.add_argument("--since", metavar="DIR", help="an earlier results folder, to show what has moved")
    add_flags(parser, Settings)
    added = set(Settings.model_fields)
    # An audit that builds on another's settings comes after it, so each flag stands where it was declared.
    for audit in sorted(all_audits().values(), key=lambda audit: len(audit.settings.__mro__)):
        if audit.settings.model_fields.keys() - added:
            add_flags(parser, audit.settings, audit.title.lower(), leave_out=added)
            added.update(audit.settings.model_fields)
