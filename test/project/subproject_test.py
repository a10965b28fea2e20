"""Weebill added to a C project with add_subdirectory, and built there without optimization.

It builds only the scalar kernels, unless the environment variable WEEBILL_TEST_EVERY_SET is set.
"""

import os
import unittest
from pathlib import Path

from build_tree import (
    CONSUMER_DIR,
    FACTS,
    SOURCE_DIR,
    amalgam_units,
    configure,
    exports_other_than_tables,
    run,
    run_program,
)

# Kept between runs, so that only the first is slow.
BINARY_DIR = Path(FACTS["binary_dir"], "test/project/subproject")


class SubprojectTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        configure(
            CONSUMER_DIR,
            BINARY_DIR,
            WEEBILL_SOURCE_DIR=SOURCE_DIR,
            CMAKE_CXX_FLAGS="-O0",
            WEEBILL_OPTIMIZE_KERNELS="OFF",
            WEEBILL_INSTRUCTION_SETS="" if os.environ.get("WEEBILL_TEST_EVERY_SET") else "scalar",
        )
        run(FACTS["cmake"], "--build", BINARY_DIR, "--parallel", str(os.cpu_count()))

    def test_both_libraries_work(self) -> None:
        for program in ("static_app", "shared_app"):
            self.assertEqual(run_program(BINARY_DIR / program), "mean 5.5 11\n")

    def test_amalgam_units_export_no_inline_function(self) -> None:
        # An optimizer inlines such functions, which hides the trap until someone makes a debug build.
        objects = BINARY_DIR / "weebill/src/CMakeFiles/weebill_objects.dir"
        current = [
            file
            for file in objects.rglob("*.o")
            if (SOURCE_DIR / "src" / file.relative_to(objects).with_suffix("")).exists()
        ]
        self.assertEqual(
            [(unit, name) for unit in amalgam_units(current) for name in exports_other_than_tables(unit)], []
        )
