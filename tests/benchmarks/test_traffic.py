"""The count of what torch code asks of a GPU."""

import torch

from benchmarks.traffic import Traffic


def test_traffic_is_counted_as_by_hand():
    host = torch.ones(10)
    with Traffic() as traffic:
        values = host.to("meta")
        torch.cat([values, values[:5] * values[0]])
    # The product reads 5 + 1 floats and writes 5. The join reads 15 and writes 15.
    expected = {"launches": 2, "bytes": 4 * (11 + 30), "copies": 1, "transfers": 1, "waits": 1}
    assert traffic.counts == expected
