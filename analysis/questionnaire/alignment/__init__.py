"""Whole answer distributions against people's."""
