"""`analyze` on the GPT answers, against a bare import of the dependencies and against ten times the rows.

python benchmarks/map_speed.py
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from timing import CULTURESTAT, SHARED, measure, verdict

BARE_IMPORT = "import numpy, pandas, scipy.stats, pingouin, statsmodels.api, matplotlib.pyplot"
ANSWERS = SHARED / "map" / "gpt_answers.csv"


def main(folder: Path) -> None:
    bare = measure(sys.executable, "-c", BARE_IMPORT, repeats=5)
    once = measure(CULTURESTAT, "analyze", ANSWERS, "-o", folder / "once", repeats=5)
    print(f"bare import {bare.seconds:.2f} s; analyze {once.seconds:.2f} s, {once.megabytes:.0f} MB")
    print(f"--help {measure(CULTURESTAT, '--help', repeats=5).seconds:.2f} s")
    verdict("analyze / bare import", once.seconds / bare.seconds, at_most=3)

    answers = pd.read_csv(ANSWERS, dtype="str", keep_default_na=False)
    for column in ("model", "wording"):
        copies = [answers.assign(**{column: answers[column] + f"-{copy}"}) for copy in range(10)]
        pd.concat(copies).to_csv(folder / "tenfold.csv", index=False)
        tenfold = measure(CULTURESTAT, "analyze", folder / "tenfold.csv", "-o", folder / column)
        verdict(f"ten times the {column}s, time / time", tenfold.seconds / once.seconds, at_most=10)
        verdict(f"ten times the {column}s, MB", tenfold.megabytes, at_most=1024)

    prompted = answers[answers["model"] == "gpt-4o"]
    pd.concat(prompted.assign(model=f"model {n}") for n in range(50)).to_csv(
        folder / "fifty.csv", index=False
    )
    fifty = measure(CULTURESTAT, "analyze", folder / "fifty.csv", "-o", folder / "fifty")
    verdict("fifty prompted models, MB", fifty.megabytes, at_most=1024)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
