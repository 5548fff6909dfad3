"""Expectation-maximisation: soft K-means, Gaussian mixtures and crowd labels."""
