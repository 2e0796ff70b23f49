"""The forward passes that tag on a CPU, over saved weights and with no torch."""
