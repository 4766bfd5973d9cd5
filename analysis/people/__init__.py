"""People's answers to a questionnaire, counted from respondents."""
