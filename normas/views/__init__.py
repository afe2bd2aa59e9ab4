"""Plots, reports, notebook displays and the live app."""
