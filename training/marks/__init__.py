"""Generated marks on real trucks, and the networks that learn from them."""
