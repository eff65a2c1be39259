"""The sections of a worked solution. `document.py` puts them together."""
