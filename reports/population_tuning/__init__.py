"""The pages on tuning toward populations."""
