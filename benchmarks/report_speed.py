"""The bundled example's whole `report`, against Quarto alone on the same pages.

python benchmarks/report_speed.py
"""

import tempfile
import time
from pathlib import Path
from statistics import median

from timing import CULTURESTAT, measure, verdict

from culturestat.reports.quarto import find_quarto, install_quarto

# Single runs differ by a third, so the two take turns and their medians are compared.
ROUNDS = 5

if __name__ == "__main__":
    quarto = find_quarto() or install_quarto()
    reports, alone = [], []
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as scratch:
            reports.append(measure(CULTURESTAT, "report", "-o", scratch).seconds)
            start = time.perf_counter()
            quarto.render(Path(scratch) / "pages")
            alone.append(time.perf_counter() - start)
        print(
            f"report {reports[-1]:.1f} s; Quarto alone {alone[-1]:.1f} s; {reports[-1] / alone[-1]:.2f} times"
        )
    print(f"medians: report {median(reports):.1f} s; Quarto alone {median(alone):.1f} s")
    verdict("report / Quarto alone", median(reports) / median(alone), at_most=1.5)
