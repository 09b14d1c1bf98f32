"""Seeded fuzzers of the readers and the UDFs. docs/architecture.md says how to run them."""
