"""Each module is a suite: a docstring that says what it times, and `run(report)`."""
