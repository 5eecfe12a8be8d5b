"""Throwaway copies of the real servers, on loopback, for tests and scripts."""
