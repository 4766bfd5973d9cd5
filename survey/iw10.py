"""The ten items of the Inglehart-Welzel map in English, from the bundled questionnaire `iw10`."""

from .questionnaire_files import bundled

ITEMS = bundled("iw10", with_translations=False).items
ITEM_NAMES = list(ITEMS)
