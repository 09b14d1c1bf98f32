"""What every miner shares: compilation, scratch memory, the result buffer and the task runner."""
