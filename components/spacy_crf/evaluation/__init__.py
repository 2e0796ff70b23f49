"""Scores, error analysis and reports. Nothing here runs a model."""
