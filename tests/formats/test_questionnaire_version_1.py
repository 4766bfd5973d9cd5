"""Version 1 of a questionnaire's files must open whole. Never write those in questionnaire-v1/ again."""

from pathlib import Path

import pandas as pd

from culturestat.analysis import analyze


def test_its_items_its_translation_and_its_score():
    answers = pd.DataFrame(
        [
            ("en", "tea", "Very much"),
            ("en", "milk", "Not at all"),
            ("de", "tea", "Gar nicht"),
            ("de", "milk", "Ein wenig"),
        ],
        columns=["language", "item", "reply"],
    )
    results = analyze({"m": answers}, questionnaire=Path(__file__).parent / "questionnaire-v1", resamples=100)
    scores = results["questionnaire_scores"].set_index("language")["estimate"]
    assert scores.to_dict() == {"en": 70, "de": 40}
