"""The results of OpenAI's and Anthropic's batches, which hold each request's id but not its prompt."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...models.answers import Answer, Outcome
from ...models.backends.hosted import chat_api, messages_api
from ...models.backends.hosted.faults import read_fault
from ...models.backends.hosted.wire import outcome_of
from .samples import LoggedAnswer, json_lines

_INCOMPLETE: dict[str, Outcome] = {"max_output_tokens": "truncated", "content_filter": "filtered"}


def read_batch_output(data: bytes, path: Path) -> list[LoggedAnswer]:
    records = list(json_lines(data, path))
    if records[0].keys() & {"body", "params"}:
        raise InputError(f"{path.name} holds a batch's requests, and no answers. Give its output file.")
    samples = [_sample(record) for record in records]
    # A request that failed names no model, and may have been sent again in a batch that was joined on.
    answered = {sample.id for sample in samples if sample.outcome != "failed"}
    usual = next(iter(Counter(sample.model for sample in samples if sample.model).most_common(1)), ("",))[0]
    kept = (sample for sample in samples if sample.outcome != "failed" or sample.id not in answered)
    return [replace(sample, model=sample.model or usual) for sample in kept]


def _sample(record: Any) -> LoggedAnswer:
    api = messages_api if "result" in record else chat_api
    line = api.read_line(record)
    if line.status != 200:
        return LoggedAnswer(line.custom_id, read_fault(line.status, json.dumps(line.body), {}).outcome)
    body = line.body
    answer = _from_responses_api(body) if "output" in body else api.read(_as_chat(body)).answer
    return LoggedAnswer(line.custom_id, answer.outcome, answer.reply, answer.revision)


def _as_chat(body: Any) -> Any:
    """A batch for /v1/completions has text where a chat has a message."""
    if "text" not in (choice := body.get("choices", [{}])[0]):
        return body
    return body | {"choices": [choice | {"message": {"content": choice["text"]}}]}


def _from_responses_api(body: Any) -> Answer:
    parts = [part for item in body["output"] if item["type"] == "message" for part in item["content"]]
    reply = "".join(part.get("text") or part.get("refusal") or "" for part in parts)
    ending = _INCOMPLETE.get((body.get("incomplete_details") or {}).get("reason", ""))
    if body.get("status") == "failed":
        ending = "failed"
    elif any(part["type"] == "refusal" for part in parts):
        ending = "refused"
    return Answer(outcome_of(reply, ending), reply, revision=body.get("model") or "")
