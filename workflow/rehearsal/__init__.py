"""`motion rehearse`: run Table 4 on a few clips, and estimate what the full run costs."""
