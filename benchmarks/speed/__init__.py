"""Measures each speed target beside its baseline."""
