"""The questionnaire audit's pages."""
