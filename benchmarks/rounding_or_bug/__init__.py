"""Holds the verdict on rounding to generated programs whose truth is known."""
