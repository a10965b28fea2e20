import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

pytest.register_assert_rewrite("forms", "onnx_net", "peers", "tflite_net")


@pytest.fixture
def data():
    if not os.environ.get("WEEBILL_TEST_DATA"):
        pytest.skip("WEEBILL_TEST_DATA does not name the test data's folder")
    return Path(os.environ["WEEBILL_TEST_DATA"])


@pytest.fixture
def random():
    return np.random.default_rng(1)


@pytest.fixture
def command(tmp_path):
    """Runs the installed command in an empty folder, and checks its exit status."""

    def run(*arguments, status=0, **options):
        program = Path(sys.executable).with_name("weebill")
        result = subprocess.run(
            [program, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True, **options
        )
        assert result.returncode == status, result.stderr
        return result

    return run
