"""The kinds of evidence that trees weigh. A trained method lists the kinds that it uses."""
