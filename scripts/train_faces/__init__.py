"""Trains the card-face networks on renderings. docs/card-faces.md gives the recipe."""
