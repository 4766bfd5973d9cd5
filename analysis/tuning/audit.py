from ..audits import Audit
from .settings import TuningSettings

# It reads no kind of file, and so needs no `measure`: its records come from `culturestat tune`.
AUDIT = Audit(
    name="tuning",
    title="Tuning",
    position=40,
    kinds=[],
    records=[
        *("tuning_scores", "tuning_similarities", "tuning_losses", "tuning_curve"),
        *("tuning_texts", "tuning_human", "tuning_codes"),
    ],
    settings=TuningSettings,
)
