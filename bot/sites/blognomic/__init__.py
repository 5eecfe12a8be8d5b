"""BlogNomic's blog, or another on ExpressionEngine."""
