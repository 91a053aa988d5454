"""Throwaway servers on loopback, for `scripts/local-stack`, the tests and the benchmarks.

Only the standard library is used here, so that any Python 3.11 can run it.
"""
