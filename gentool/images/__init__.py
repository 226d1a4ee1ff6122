"""Pictures of formulas: opening, cropping, scaling and drawing them."""
