"""The House Rules page and its language: text in, syntax trees out."""
