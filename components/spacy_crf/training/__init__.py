"""What `spacy train` calls: corpus, batches, augmentation, schedule and calibration."""
