"""How each format writes text and maths. Everything larger is in the templates."""
