from ..audits import Audit
from .kinds import ANSWERS
from .settings import BenchmarkSettings

AUDIT = Audit(
    name="benchmark",
    title="Cultural benchmarks",
    position=70,
    kinds=[ANSWERS],
    records=["benchmark_answers", "benchmark_item_files"],
    settings=BenchmarkSettings,
    measured_with=["items"],
)
