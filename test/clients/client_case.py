"""What the tests of both frameworks share."""

import contextlib
import ctypes
import os
import re
import unittest
from pathlib import Path

import numpy


class ClientCase(unittest.TestCase):
    @contextlib.contextmanager
    def on_weebill(self, at_least=1, of_runtimes=False):
        """Fails unless Weebill is the only XNNPACK in the process, and runs that often within the block."""
        count = ctypes.CDLL(None).counted_runs
        before = count(of_runtimes)
        yield
        self.assertGreaterEqual(count(of_runtimes) - before, at_least)
        [library] = set(re.findall(r"/.*libXNNPACK.*", Path("/proc/self/maps").read_text()))
        self.assertEqual(Path(library).parent, Path(os.environ["LD_LIBRARY_PATH"]).resolve())
        self.assertTrue(hasattr(ctypes.CDLL(library), "weebill_version"))

    def assert_agrees(self, actual, expected, tolerance=1e-4):
        """Within `tolerance` of the largest expected value, which must be of order 1."""
        actual, expected = numpy.asarray(actual), numpy.asarray(expected)
        largest = abs(expected).max()
        self.assertTrue(expected.std() > 0.05 and largest < 200, f"{expected.std()} {largest}")
        self.assertEqual(actual.shape, expected.shape)
        self.assertLessEqual(abs(actual - expected).max(), tolerance * largest)
