"""A study's answers, for readers who are no experts: its conclusion, its chart and its page."""
