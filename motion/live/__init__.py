"""Follow footage as it arrives: `sources`, cut into `windows`, which `joining` makes events of."""
