"""What a protein is called: its product name, gene symbol and EC numbers, from its hits'."""
