"""Builds the two wheels that a trained pipeline ships as."""
