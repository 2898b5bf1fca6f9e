"""Conda packages as files, and the channel folders that hold them."""
