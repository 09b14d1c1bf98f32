"""The boosted rule search. It reads a wide table, so it has a UDF of its own and lists no miners."""
