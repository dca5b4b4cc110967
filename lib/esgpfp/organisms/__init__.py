"""The taxonomy, the organism behind the queries, and the terms that it cannot have."""
