"""The privacy audit: what each attacker looks at, and the jobs that run `motion.audit` on it."""
