"""`analyze` on GlobalOpinionQA's 175,000 cells, against a bare import and against ten times the cells.

python benchmarks/alignment.py
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from map_speed import BARE_IMPORT
from timing import CULTURESTAT, SHARED, Cost, measure, verdict

FILES = {name: SHARED / "questionnaires" / f"global_{name}.csv.gz" for name in ("answers", "items", "people")}


def analyze(files: dict[str, Path], out: Path, repeats: int = 1) -> Cost:
    settings = ["--questionnaire", files["items"], "--people", files["people"], "--method", "paper"]
    return measure(CULTURESTAT, "analyze", files["answers"], *settings, "-o", out, repeats=repeats)


def main(folder: Path) -> None:
    bare = measure(sys.executable, "-c", BARE_IMPORT, repeats=3)
    once = analyze(FILES, folder / "once", repeats=3)
    print(f"bare import {bare.seconds:.2f} s; analyze {once.seconds:.2f} s")
    verdict("analyze / bare import", once.seconds / bare.seconds, at_most=5)
    verdict("analyze, MB", once.megabytes, at_most=1024)

    larger = {name: folder / f"{name}.csv" for name in FILES}
    for name, path in FILES.items():
        rows = pd.read_csv(path, dtype="str", keep_default_na=False)
        copies = [rows.assign(item=rows["item"] + f"-{copy}") for copy in range(10)]
        pd.concat(copies).to_csv(larger[name], index=False)
    tenfold = analyze(larger, folder / "tenfold")
    print(f"ten times the cells: {tenfold.seconds:.1f} s, {tenfold.megabytes:,.0f} MB")
    verdict("ten times the cells, time / time", tenfold.seconds / once.seconds, at_most=10)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
