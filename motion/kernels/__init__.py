"""The arithmetic of extraction: resampling, Farnebäck flow and motion history."""
