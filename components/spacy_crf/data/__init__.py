"""Readers and writers for corpora and vectors."""
