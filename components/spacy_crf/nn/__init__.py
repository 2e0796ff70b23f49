"""Torch modules and CRF maths, with no spaCy or thinc."""
