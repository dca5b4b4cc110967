"""Fitting the blend and PFP's expected accuracy on a reference's own proteins."""
