"""Fitting a site's own classifiers and fusion tree to its labelled pictures."""
