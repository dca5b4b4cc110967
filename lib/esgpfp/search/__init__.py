"""Search engines behind one interface, and the levels of search built on them."""
