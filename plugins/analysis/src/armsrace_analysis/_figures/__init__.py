"""Figures, each with its data. matplotlib is slow to import, so nothing here is imported early."""
