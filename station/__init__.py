"""A dealing and scoring station for duplicate bridge."""
