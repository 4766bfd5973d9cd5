"""The adapter's model card."""

import re
from typing import Any

import yaml

from ...analysis.results import Results
from ..blocks import Content, TableBlock
from . import sentences
from .content import content
from .labels import experiments

_USE = """\
```python
from peft import AutoPeftModelForCausalLM

model = AutoPeftModelForCausalLM.from_pretrained("path/to/this/folder")
```

Use the base model's tokenizer, and the prompt format in `prompt_format.json`. `culturestat collect` does both
when this folder is its `--model`, and `culturestat report` turns the folder into a site."""

_LIMITS = (
    "The adapter imitates the few people whose answers it was trained on. They do not stand for a culture,"
    " and it may repeat their words. It was not tested for safety or accuracy. The base model's licence and"
    " the terms of the training data still apply. `tables/` and `runs/` hold questions and people's answers:"
    " leave them out if you may not publish those."
)


def model_card(results: Results) -> str:
    ((name, facts),) = experiments(results).items()
    texts = sentences.design(name, facts), sentences.recipe(name, facts)
    return card(results, facts, content(results), *texts, _LIMITS)


def card(
    results: Results,
    facts: dict[str, Any],
    found: Content,
    design: str,
    recipe: str,
    limits: str,
    use: str = "",
) -> str:
    """Markdown, under the front matter that the Hugging Face hub reads. `limits` and `use` are Markdown."""
    metadata = {"library_name": "peft", "pipeline_tag": "text-generation", "tags": ["lora", "culturestat"]}
    if not facts["base revision"].startswith("sha256:"):
        metadata["base_model"] = facts["base"]
    headline = found.blocks[found.headline]
    files = [f"{_escape(entry['file'])} (SHA-256 {entry['sha256']})" for entry in results.inputs]
    parts = [
        f"---\n{yaml.safe_dump(metadata)}---",
        f"# A LoRA adapter for {_escape(facts['base'])}",
        _escape(design),
        *("## Results", _bullets([*map(str, found.findings), *results.warnings])),
        _markdown_table(headline) if isinstance(headline, TableBlock) else "",
        *("## Training", _escape(recipe), f"Data: {'; '.join(files)}."),
        *("## Use", use, _USE),
        *("## Limits", limits),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def _bullets(texts: list[str]) -> str:
    return "\n".join(f"- {_escape(text)}" for text in texts)


def _markdown_table(table: TableBlock) -> str:
    header, *body = [
        [_escape(cell) for cell in row] for row in [[c.label for c in table.columns], *table.cells()]
    ]
    lines = [f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *body]]
    return "\n".join([*lines, "", _escape(table.caption)])


def _escape(text: str) -> str:
    """Text that stays text. A card is also read unrendered, so character references would not do."""
    return re.sub(r"[\\`*_\[\]<>|&$]", r"\\\g<0>", " ".join(text.split()))
