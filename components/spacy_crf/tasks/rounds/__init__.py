"""Rounds of annotation in a project: what to offer, what to train on, and how far it has come."""
