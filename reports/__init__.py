"""Turn results into tables, figures and a Quarto site."""

from typing import TYPE_CHECKING

from ..core.exports import lazy_exports

if TYPE_CHECKING:
    from .doctor import check_installation
    from .notebook import figure, show
    from .output import report, save
    from .starter import init_study
    from .tuning.output import tune

__all__ = ["check_installation", "figure", "init_study", "report", "save", "show", "tune"]
__getattr__ = lazy_exports(
    __name__,
    {
        "check_installation": ".doctor",
        "figure": ".notebook",
        "init_study": ".starter",
        "report": ".output",
        "save": ".output",
        "show": ".notebook",
        "tune": ".tuning.output",
    },
)
