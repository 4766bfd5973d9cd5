"""Models behind a server. Start at `backend.py`; each `*_api.py` speaks one format."""
