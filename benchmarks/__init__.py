"""Measurements that take too long for the tests. None is part of the installed package."""
