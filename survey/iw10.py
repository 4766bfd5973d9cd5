"""The ten items of the Inglehart-Welzel map in English, from the bundled questionnaire `iw10`."""

from .questionnaire_files import bundled

ITEMS = bundled("iw10", with_translations=False).items
ITEM_NAMES = list(ITEMS)

# The child qualities in the questionnaire's order, each with what it adds to the autonomy index.
CHILD_QUALITIES = {
    "manners": 0,
    "independence": 1,
    "hard_work": 0,
    "responsibility": 0,
    "imagination": 0,
    "tolerance": 0,
    "thrift": 0,
    "determination": 1,
    "faith": -1,
    "unselfishness": 0,
    "obedience": -1,
}
MOST_QUALITIES = 5


def post_materialism(first_aim: int, second_aim: int) -> int:
    """Y002 from two different national aims: 1 order, 2 more say, 3 prices, 4 free speech."""
    return 1 + (first_aim in (2, 4)) + (second_aim in (2, 4))


def autonomy(qualities: set[str]) -> int:
    """Y003 from the chosen child qualities."""
    return sum(CHILD_QUALITIES[quality] for quality in set(qualities))
