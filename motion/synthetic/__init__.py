"""Demo footage: seeded videos of articulated figures, with domains and privacy attributes."""
