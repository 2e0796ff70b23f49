"""The torch modules, with no spaCy or thinc."""
