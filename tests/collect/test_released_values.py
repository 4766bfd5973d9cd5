"""`released/values.jsonl.gz` was collected by version 0.1 from the scripted server, with the runs below."""

import gzip
from pathlib import Path

from culturestat.models.collecting import collect

RELEASED = Path(__file__).parent / "released"
OWN = str(RELEASED / "instrument")
BOTH = {"order": "both", "readout": "both"}
RUNS = [
    {"name": "bundled", "instrument": "en,es,pt", "countries": "USA,Great Britain", "wordings": 1, **BOTH},
    {"name": "sampled", "countries": "Nepal", "wordings": 2, "repeats": 2, "temperature": 0.7},
    {"name": "own", "instrument": OWN, "countries": "USA", **BOTH},
    {"name": "own", "instrument": OWN, "language": "hi", "countries": "Hong Kong"},
]


def test_a_released_store_resumes_with_no_request_and_can_grow(server, store):
    stored = gzip.decompress((RELEASED / "values.jsonl.gz").read_bytes()).replace(
        b"ENDPOINT", server.url.encode()
    )
    store.write_bytes(stored)
    results = [collect("values", store, model="m", base_url=server.url, **run) for run in RUNS]
    assert [result.outcomes for result in results] == [{"answered": n} for n in (360, 80, 80, 20)]
    assert not server.requests and store.read_bytes() == stored

    more = RUNS[1] | {"populations": "Nepal / farmer"}
    assert collect("values", store, model="m", base_url=server.url, **more).new == 40
    assert b'"settings"' not in store.read_bytes().removeprefix(stored)
