"""Answers that another tool collected. `tables.py` recognises them, and each other module reads one tool."""
