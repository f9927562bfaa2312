"""Figures and tree layouts, without Qt."""
