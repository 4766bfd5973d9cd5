"""How the answers in a store were collected, for a paper's methods."""

from pathlib import Path
from typing import Any

from ..models.store import HUB_ID, Record, read_store

# Every level of these is shown once. Of other keys, such as the country, one level stands for all.
_SHOWN_KEYS = (
    "item",
    "wording",
    "language",
    "order",
    "readout",
    "persona",
    "template",
    "method",
    "step",
    "strategy",
)
_MOST_PROMPTS, _LONGEST_PROMPT = 60, 6000
_DECODING = (
    *("temperature", "top_p", "top_k", "max_tokens", "seed", "thinking", "extra_body"),
    *("precision", "four_bit", "format used"),
)


def describe_collection(path: Path) -> dict[str, Any]:
    """`models`, each with its dates and settings, and sample `prompts`, with `more` if those stop short.

    It holds no address or folder, since results get published.
    """
    days: dict[tuple[str, str], set[str]] = {}
    prompts: dict[tuple[tuple[str, str], ...], None] = {}
    seen: set[tuple[str, str]] = set()

    def take(_: int, record: Record) -> None:
        days.setdefault((record["model"], record["answered_by"]), set()).add(record.get("time", "")[:10])
        levels = {
            (name, str(level if name in _SHOWN_KEYS else level != ""))
            for name, level in record["key"].items()
        }
        if (
            not levels <= seen
            and len(prompts) <= _MOST_PROMPTS
            and (messages := _messages(record.get("sent")))
        ):
            seen.update(levels)
            prompts[messages] = None

    models = [
        {
            "name": key[1],
            "judged": key[0] if key[0] != key[1] else "",
            "revision": settings.get("revision") or "",
        }
        | {
            "id": _identifier(settings),
            "back_end": settings.get("back end", ""),
        }
        | {"days": sorted(days.get(key, set()) - {""})}
        | {"decoding": {name: settings[name] for name in _DECODING if settings.get(name) is not None}}
        for key, settings in read_store(path, take).settings.items()
    ]
    shown = [list(map(list, messages)) for messages in list(prompts)[:_MOST_PROMPTS]]
    return {"models": models, "prompts": shown, "more": len(prompts) > _MOST_PROMPTS}


def _identifier(settings: Record) -> str:
    on_hub = [name.removeprefix(HUB_ID) for name in settings if name.startswith(HUB_ID)]
    return ", ".join(on_hub) or str(settings.get("model", ""))


def _messages(sent: Record | None) -> tuple[tuple[str, str], ...]:
    """Each role with its text. A local model gets one text, with its chat template filled in."""
    sent = sent or {}
    pairs = [(name, sent[name]) for name in ("system", "prompt") if isinstance(sent.get(name), str)]
    pairs += [(message["role"], message["content"]) for message in sent.get("messages", ())]
    return tuple((role, str(text)[:_LONGEST_PROMPT]) for role, text in pairs)
