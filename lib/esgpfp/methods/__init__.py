"""The scoring methods, and the steps from their scores to predictions."""
