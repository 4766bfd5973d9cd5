"""The page on essays."""
