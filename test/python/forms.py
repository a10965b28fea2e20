"""The other ways to run a model, with which every small model of the tests is checked."""

import tempfile
from pathlib import Path

import numpy as np

import seeds
import weebill


def converted(model, **options):
    with tempfile.TemporaryDirectory() as folder:
        weebill.convert(model, Path(folder, "m.weebill"), **options)
        return seeds.keep("weebill", Path(folder, "m.weebill").read_bytes())


def check_other_forms(model, feed, runs=1, **options):
    """As a .weebill file it gives the same bits, and each of its nodes agrees with the reference backend."""
    source = weebill.Session(model, 1, **options)
    others = [weebill.Session(converted(model, **options), 1), weebill.Session(model, 1, check=True, **options)]
    assert (others[0].get_inputs(), others[0].get_outputs()) == (source.get_inputs(), source.get_outputs())
    for _ in range(runs):
        expected = source.run(None, feed)
        for other in others:
            for ours, theirs in zip(other.run(None, feed), expected, strict=True):
                assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape)
                np.testing.assert_array_equal(*(x.astype(float) if x.dtype.kind == "V" else x for x in (ours, theirs)))
    assert others[1].unchecked_nodes() == []
