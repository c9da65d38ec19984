"""Models for use outside the workflow: packing one, and `motion-predict`."""
