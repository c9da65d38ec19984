"""What a job is: its rule's pattern, its spec, its code's digest, and where it runs."""
