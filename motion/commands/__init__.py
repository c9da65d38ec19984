"""The subcommands of `motion`. Each has its arguments beside what it does."""
