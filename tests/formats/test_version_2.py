"""Version 2 of the store must open whole. Never write the files in v2/ again.

Release 0.1 began this store with a scripted server. Its limit was then raised in a batch, and a second batch
was left under way.
"""

import json
import shutil
from pathlib import Path

from culturestat.models import collect
from culturestat.models.store import read_store, store_table


def test_a_store_with_a_replaced_reply_and_a_batch_under_way(tmp_path):
    folder = shutil.copytree(Path(__file__).parent / "v2", tmp_path / "v2")
    store = folder / "answers.jsonl"
    replies = store_table(store)[1].frame.set_index("question")["reply"].to_dict()
    assert replies == dict.fromkeys(["Why work?", "Why cut wood?", "Why rest?"], "A scripted reply.")
    assert [(batch.id, position) for batch, position in read_store(store).under_way.values()] == [
        ("batch_1", 0)
    ]

    url = json.loads(store.read_bytes().splitlines()[1])["settings"]["base_url"]
    options = {
        "questions": folder / "questions.csv",
        "model": "scripted",
        "base_url": url,
        "max_tokens": 2000,
    }
    left = collect("questions", store, **options, dry_run=True).estimate
    assert (left.requests, left.stored) == (1, 3)
