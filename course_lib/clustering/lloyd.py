"""The lecture's loop, also known as Lloyd's algorithm."""

from course_lib.clustering.partition import Partition
from course_lib.iteration import Run, iterate, largest_move
from course_lib.validation import Floats


def lloyd(partition: Partition, max_iter: int, min_diff: float) -> Run[Floats, Partition]:
    """Assign the points and move the centres, until none moves more than `min_diff`."""
    return iterate(
        partition.centers,
        e_step=partition.assign,
        m_step=Partition.means,
        change=largest_move,
        max_iter=max_iter,
        min_diff=min_diff,
    )
