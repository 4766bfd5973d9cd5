"""Tuning toward the answer distributions of real populations."""
