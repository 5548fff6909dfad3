"""Bayes' rule in the log domain: the last line of every E step."""

import numpy as np

from course_lib.validation import Floats


def normalize_logs(log_scores: np.ndarray, axis: int) -> tuple[Floats, Floats]:
    """Turn log scores into probabilities that sum to one along `axis`, in the same array.

    Returns the probabilities and the log of each total, which has no `axis`. A score of
    minus infinity gets probability zero; each total needs at least one finite score.

    >>> probabilities, log_totals = normalize_logs(np.array([[-1000.0, -1000.0]]), axis=1)
    >>> probabilities, log_totals.round(2)
    (array([[0.5, 0.5]]), array([-999.31]))
    """
    # exp(-1000) is 0 in floating point. With the largest score moved to 0, no total is below 1.
    largest = log_scores.max(axis=axis, keepdims=True)
    log_scores -= largest
    probabilities = np.exp(log_scores, out=log_scores)
    totals = probabilities.sum(axis=axis, keepdims=True)
    probabilities /= totals
    return probabilities, (np.log(totals) + largest).squeeze(axis)
