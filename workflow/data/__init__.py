"""What there is to learn from: stores, texts and features."""
