"""Cultural Expressiveness: scoring against a plain script, a rerun, and the audit's growth with the data.

    python benchmarks/ce.py [scoring|audit]

Every figure is a whole process, imports included, unless it says otherwise. The models must be downloaded.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

from timing import SHARED, measure, verdict

RESPONSES = SHARED / "ce" / "consolidated_responses.csv"
SIZES = ((6, 54), (30, 540))


def baseline(path: str) -> None:
    """What a researcher would write: a pipeline call for each text, then one call to encode."""
    import pandas as pd
    from sentence_transformers import SentenceTransformer
    from transformers import pipeline

    from culturestat.models.hub import resolve_model
    from culturestat.models.scoring import EMBEDDER, SENTIMENT_MODEL

    texts = pd.read_csv(path).drop(columns="Question").melt()["value"].dropna().tolist()
    classify = pipeline("sentiment-analysis", str(resolve_model(SENTIMENT_MODEL).folder), device="cpu")
    for text in texts:
        classify(text, truncation=True, max_length=512)
    SentenceTransformer(str(resolve_model(EMBEDDER).folder), device="cpu").encode(texts)


def ours(path: str, run: str) -> None:
    """The whole of `analyze`, statistics and weight audit included, with the baseline's two models."""
    from culturestat.analysis import analyze

    analyze(path, check_embedder="none", check_sentiment_model="none", device="cpu")
    if run == "again" and "torch" in sys.modules:
        raise SystemExit("The rerun loaded torch.")


def statistics(path: str) -> None:
    from culturestat.analysis import analyze

    analyze(path)


def scoring(folder: Path) -> None:
    os.environ["CULTURESTAT_CACHE"] = str(folder)
    plain = measure(sys.executable, __file__, "baseline", RESPONSES)
    first, again = (measure(sys.executable, __file__, "ours", RESPONSES, run) for run in ("first", "again"))
    print(f"pipeline loop and encode: {plain.seconds:.1f} s")
    print(f"first run: {first.seconds:.1f} s; rerun, with no model loaded: {again.seconds:.1f} s")
    verdict("first run / baseline", first.seconds / plain.seconds, at_most=1)
    verdict("first run / rerun", first.seconds / again.seconds, at_least=5)


def audit(folder: Path) -> None:
    paths = [str(write_synthetic(models, questions, folder)) for models, questions in SIZES]
    small, large = (measure(sys.executable, __file__, "statistics", path, repeats=3) for path in paths)
    print(f"statistics and audit: 6 × 54 in {small.seconds:.1f} s, 30 × 540 in {large.seconds:.1f} s")
    verdict("30 × 540 / 6 × 54", large.seconds / small.seconds, at_most=10)
    verdict("30 × 540, MB", large.megabytes, at_most=2048)

    statistics(paths[0])
    seconds = []
    for path in paths:
        start = time.perf_counter()
        statistics(path)
        seconds.append(time.perf_counter() - start)
    print(f"the same without imports: {seconds[0]:.2f} s and {seconds[1]:.2f} s")
    verdict("30 × 540 / 6 × 54, without imports", seconds[1] / seconds[0], at_most=10)


def write_synthetic(models: int, questions: int, folder: Path) -> Path:
    """Synthetic component scores, with 2% of the answers missing."""
    import numpy as np
    import pandas as pd

    rng = np.random.default_rng(0)
    names = [[f"model {n}" for n in range(models)], [f"question {n}" for n in range(questions)]]
    scores = pd.MultiIndex.from_product(names, names=["model", "question"]).to_frame(index=False)
    for column, high in (("keyword", 0.1), ("similarity", 0.4), ("sentiment", 0.5)):
        scores[column] = (
            rng.uniform(0, high, (models, questions)) + rng.uniform(0, high, (models, 1))
        ).ravel()
    scores["human_sentiment"] = np.tile(rng.uniform(-1, 1, questions), models)
    path = folder / f"{models}x{questions}.csv"
    scores[rng.random(len(scores)) > 0.02].to_csv(path, index=False)
    return path


if __name__ == "__main__":
    steps = {"baseline": baseline, "ours": ours, "statistics": statistics}
    if len(sys.argv) > 2:
        steps[sys.argv[1]](*sys.argv[2:])
    else:
        for name in sys.argv[1:] or ["scoring", "audit"]:
            with tempfile.TemporaryDirectory() as temporary:
                {"scoring": scoring, "audit": audit}[name](Path(temporary))
