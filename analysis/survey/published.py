"""What Tao et al. (2024) report of their fit to the Integrated Values Surveys, waves 5 to 7."""

RESPONDENTS = 393_536
COUNTRIES_SURVEYED = 112
COUNTRIES_ON_MAP = 107
VARIANCE_EXPLAINED = 0.39
