"""Renders the answer of `fpmatrix explain` as a page and its Markdown twin."""
