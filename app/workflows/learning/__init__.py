"""Teaching cutting styles and highlight models, and evaluating them."""
