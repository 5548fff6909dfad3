"""Partitioning data: scaling, K-means, choosing K, superpixels and communities."""
