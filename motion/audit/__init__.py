"""The privacy audit's reasoning: its designs, its attackers and its statistics."""
