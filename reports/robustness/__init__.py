"""The robustness audit's page."""
