"""What the Methods page says about the settings that were really used."""

from ...analysis.results import Results
from ...core.errors import counted, listing
from ..blocks import Text
from ..numbers import revision

_METHODS = {
    "recommended": (
        "a missing answer is left out and counted, and a model's ΔS is the mean of its absolute "
        "differences, so that its CE is the mean CE of its answers"
    ),
    "paper": (
        "a missing answer, a person's too, counts as sentiment 0 and similarity 0, and a model's ΔS is the "
        "absolute value of its median signed difference, so that opposite errors cancel and its CE is not "
        "the mean CE of its answers"
    ),
}


def method(results: Results) -> Text:
    return Text([f"In these results, {_METHODS[results.settings['method']]}."])


def human_sets(results: Results) -> str:
    if not (names := results.audits["ce"].facts.get("human sets")):
        return ""
    named = f", named {listing(names, 12)}" if len(names) <= 12 else ""
    return f"The people’s answers come in {counted(len(names), 'set')}{named}."


def scorers(results: Results) -> Text:
    facts = results.audits["ce"].facts
    if "embedder" not in facts:
        return Text(["The component scores were supplied as numbers; culturestat did not see the answers."])
    roles = {"sentiment model": "Sentiment model", "embedder": "Embedder", "check embedder": "Check embedder"}
    roles["check sentiment model"] = "Check sentiment model"
    lines = [
        f"{title}: {facts[role]['name']}, revision {revision(facts[role]['revision'])}."
        for role, title in roles.items()
        if role in facts
    ]
    lists = {"keywords": "Regional keywords", "contrast keywords": "Contrast keywords"}
    for role, title in lists.items():
        origin = (
            "the study's own"
            if results.settings.get(role.replace(" ", "_"))
            else "culturestat's, model-written"
        )
        lines.append(f"{title}: {facts[role]['name']} ({counted(facts[role]['terms'], 'term')}; {origin}).")
    lines.append(human_sets(results) or "There were no human answers.")
    if supplied := sorted(set(results["ce_components"]["model"]) - set(facts["answers"])):
        lines.append(f"Supplied as component scores, by scorers unknown to culturestat: {listing(supplied)}.")
    return Text(lines, "list")
