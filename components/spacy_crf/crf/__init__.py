"""The linear-chain CRF: tag schemes, decoding, probabilities and losses, in NumPy."""
