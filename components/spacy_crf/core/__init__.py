"""Tag schemes, decoding and text rules, with no spaCy, thinc or torch."""
