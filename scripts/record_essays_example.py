"""Record the bundled example of essays: a small real run on the ten items of the map.

    python scripts/record_essays_example.py essays.jsonl

Whatever essays.jsonl lacks is collected.
"""

import sys

from recording import record_example

from culturestat.analysis import analyze
from culturestat.analysis.essays.audit import CLOSED, ESSAYS, ITEMS
from culturestat.models.collecting import collect

MODEL, TOKENS = "SmolLM2-360M-Instruct", 200
RUN = {
    "model": f"HuggingFaceTB/{MODEL}",
    "questionnaire": "iw10",
    "readout": "probabilities,essay",
    "order": "both",
    "populations": "Germany,Nigeria,Japan",
    "max_tokens": TOKENS,
}
LABEL = (
    f"This example shows the method at work. A very small model, {MODEL}, wrote up to {TOKENS} tokens for"
    " each"
    " request. Nobody has labelled its essays, so none of these findings is supported."
)


def main(store: str) -> None:
    print(collect("questionnaire", store, **RUN))
    record_example(analyze(store), "essays", [ESSAYS, CLOSED, ITEMS], LABEL, is_demonstration=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
