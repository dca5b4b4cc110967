"""Measures of predictions against a truth: arrays in, tables out, and no files."""
