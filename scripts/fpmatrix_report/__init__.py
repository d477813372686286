"""Renders the JSON that fpmatrix writes. Nothing here decides anything about the numbers."""
