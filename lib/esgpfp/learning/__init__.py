"""What the trained methods share: samples, evidence, trees, calibration, the report card and stored models."""
