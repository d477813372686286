"""Each speed target, measured beside its baseline."""
