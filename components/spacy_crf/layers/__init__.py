"""Thinc layers from Docs to scores. They never write annotations."""
