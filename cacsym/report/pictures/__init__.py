"""Inline SVG. No picture has a style sheet or an id, so any number can share a page."""
