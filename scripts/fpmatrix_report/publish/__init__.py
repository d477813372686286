"""The published reference study, in reports/."""
