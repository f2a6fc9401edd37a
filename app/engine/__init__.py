"""Drives any lab: scheduling, changes, thinning, divergence, encoding, clean-up."""
