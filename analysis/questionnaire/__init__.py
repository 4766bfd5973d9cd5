"""Any questionnaire: its answers, its scores, and how close they come to people's."""
