"""Questionnaires, people's answers, the reader of replies, survey microdata and the reference map."""

from typing import TYPE_CHECKING

from ..core.exports import lazy_exports

if TYPE_CHECKING:
    from .reference import CulturalMap, load_reference

__all__ = ["CulturalMap", "load_reference"]
__getattr__ = lazy_exports(__name__, {"CulturalMap": ".reference", "load_reference": ".reference"})
