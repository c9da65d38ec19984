"""The privacy audit: what each attacker looks at, and how the panel is fitted and tested."""
