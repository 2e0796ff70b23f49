"""Named entities for spaCy with a char-CNN + BiLSTM + CRF."""
