"""Runs on disk: storing, opening, starting and resuming them."""
