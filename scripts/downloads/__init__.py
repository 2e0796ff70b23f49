"""Fetches and checks the corpus and vectors of a workflow."""
