"""Ordinary text, on which tuning's cost to a model's general ability is measured.

The bundled passages are model-written, and have nothing to do with surveys.
"""

from pathlib import Path
from typing import Any

from ...core.decoding import decode
from ...core.errors import InputError
from ..prompts import PromptFormat, format_prompt
from .examples import Example

_BUNDLED = Path(__file__).with_name("ordinary_text.txt")
_AS_IT_IS = PromptFormat("plain", "{question}")


def read_passages(path: Path | None, tokenizer: Any, longest: int) -> list[Example]:
    """Each line as an example in which every token but the first is predicted."""
    path = path or _BUNDLED
    lines = decode(path.read_bytes(), path).splitlines() if path.is_file() else []
    texts = [format_prompt(tokenizer, _AS_IT_IS, line.strip()).tokens[:longest] for line in lines]
    if len(passages := [Example(text[:1], text[1:]) for text in texts if len(text) > 1]) < 2:
        raise InputError(f"{path} needs at least two passages of text, each on a line of its own.")
    return passages
