"""Slow, obvious versions of every miner. They import nothing from sqlmine."""
