"""The numba extensions that kernels are written with."""
