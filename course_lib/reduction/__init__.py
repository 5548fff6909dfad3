"""Dimensionality reduction: PCA, sparse coding, MDS and Isomap."""
