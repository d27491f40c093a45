"""The threads of a command that computes values."""

import os


def use_one_thread() -> None:
    """Call it before NumPy is loaded.

    Reading a model's weights takes longer than its products, and threads that wait for each other
    make those many times slower on a busy machine.
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
