"""The model card of an adapter that was tuned toward populations."""

from ...analysis.results import Results
from ..tuning.card import card
from . import sentences
from .content import content
from .labels import described

_USE = """\
The adapter gives people's shares as the probabilities of the options' labels. It expects the prompts of
`culturestat collect questionnaire`, with the population in the last line:

```sh
culturestat collect questionnaire --model path/to/this/folder --questionnaire items.csv \\
    --populations Peru,Kenya -o answers.jsonl
```"""

_LIMITS = (
    "The adapter estimates how a population's answers to closed questions are shared out. It describes no"
    " single person, and is no substitute for asking people. It was not tested for safety. The base model's"
    " licence and the terms of the survey still apply. `tables/` holds the people's distributions and `runs/`"
    " the items: leave them out if you may not publish those."
)


def population_card(results: Results) -> str:
    ((name, facts),) = described(results).items()
    texts = sentences.design(name, facts), sentences.recipe(name, facts)
    return card(results, facts, content(results), *texts, _LIMITS, _USE)
