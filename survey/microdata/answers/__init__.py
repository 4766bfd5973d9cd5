"""Reading respondents' answers to any questionnaire, with the populations that they belong to."""
