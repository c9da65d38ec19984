"""Plan what users ask for: tables, figures, reports and models."""
