"""The jobs that learn from clips. `docs/maintainers.md` lists the packages, in their order."""
