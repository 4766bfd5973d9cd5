"""The page on people's answers, as counted from respondents."""
