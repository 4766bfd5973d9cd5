"""The files that lm-evaluation-harness writes with --log_samples."""

import contextlib
import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.files import plain_name
from ...models.backends.hosted.wire import MALFORMED, outcome_of
from .samples import LoggedAnswer, json_lines


def read_harness_samples(data: bytes, path: Path) -> list[LoggedAnswer]:
    """A document is there once for each of the task's filters, which change nothing in the raw replies."""
    records = list(json_lines(data, path))
    model, first_filter = _model_of(path), records[0].get("filter")
    once = (record for record in records if record.get("filter") == first_filter)
    return [sample for record in once for sample in _answers(record, model, path)]


def _model_of(path: Path) -> str:
    """Only the results file of the same run names the model."""
    stamp = plain_name(path).stem.rpartition("_")[2]
    with contextlib.suppress(OSError, *MALFORMED):
        return json.loads(path.with_name(f"results_{stamp}.json").read_bytes())["model_name"]
    return ""


def _answers(record: Any, model: str, path: Path) -> Iterator[LoggedAnswer]:
    arguments, responses, labels = record["arguments"], record["resps"], record["doc"]
    if isinstance(arguments, dict):  # Earlier releases wrote lists.
        arguments = [list(each.values()) for each in arguments.values()]
    name, prompt = str(labels.get("id", record["doc_id"])), str(arguments[0][0])
    if len(arguments) == 1 and isinstance(arguments[0][-1], dict):
        for reply in responses[0]:
            yield LoggedAnswer(name, outcome_of(reply, None), reply, model, prompt, labels)
        return
    # With acc_mutual_info, each option is scored once more without the prompt.
    scored = [
        (each[1], own[0][0])
        for each, own in zip(arguments, responses, strict=True)
        if each[0] == prompt and each[1:]
    ]
    probabilities = {option.strip(): math.exp(float(logarithm)) for option, logarithm in scored}
    if len(probabilities) < 2:
        raise InputError(
            f"{path.name} holds the likelihoods of texts, and neither replies nor the options of one prompt."
            " Use a task of the type generate_until or multiple_choice."
        )
    yield LoggedAnswer(name, "answered", "", model, prompt, labels, probabilities)
