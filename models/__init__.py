"""The jobs that learn from clips. `docs/architecture.md` lists the packages, in their order."""
