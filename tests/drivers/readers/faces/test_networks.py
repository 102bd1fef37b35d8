import numpy as np

from drivers.readers.faces.networks import WEIGHTS, Network
from drivers.readers.faces.poses import WHOLE_INDEX


def test_a_full_batch_may_follow_a_small_one():
    """Unguarded, this ends the process on Windows."""
    planes = np.random.default_rng(1).random((32, 3, WHOLE_INDEX.height, WHOLE_INDEX.width), np.float32)
    network = Network(WEIGHTS / "classifier.onnx", len(planes))
    few, full = network.answer(planes[:2]), network.answer(planes)
    np.testing.assert_allclose(few, full[:2], atol=1e-4)
