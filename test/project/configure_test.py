"""A packager's build: no tests, and flags of the packager's own."""

import json
import tempfile
import unittest
from pathlib import Path

from build_tree import SOURCE_DIR, configure


def last_flag(command: str, *prefixes: str) -> str:
    return [word for word in command.split() if word.startswith(prefixes)][-1]


class ConfigureTest(unittest.TestCase):
    commands: dict[Path, str]

    @classmethod
    def setUpClass(cls) -> None:
        with tempfile.TemporaryDirectory() as folder:
            configure(
                SOURCE_DIR,
                Path(folder),
                BUILD_TESTING="OFF",
                WEEBILL_MODELS="OFF",
                CMAKE_BUILD_TYPE="Release",
                CMAKE_CXX_FLAGS_RELEASE="-flto -ffp-contract=fast",
                CMAKE_EXPORT_COMPILE_COMMANDS="ON",
            )
            entries = json.loads(Path(folder, "compile_commands.json").read_text())
        commands = {Path(entry["file"]).resolve(): entry["command"] for entry in entries}
        cls.commands = {file: command for file, command in commands.items() if file.is_relative_to(SOURCE_DIR)}

    def test_only_the_library_is_built(self) -> None:
        self.assertEqual({file.relative_to(SOURCE_DIR).parts[0] for file in self.commands}, {"src"})

    def test_the_compiler_fuses_no_multiply_add_by_itself(self) -> None:
        flags = {last_flag(command, "-ffp-contract") for command in self.commands.values()}
        self.assertEqual(flags, {"-ffp-contract=off"})

    def test_link_time_optimization_leaves_amalgam_units_alone(self) -> None:
        commands = [command for file, command in self.commands.items() if file.parent.name == "amalgam"]
        self.assertEqual({last_flag(command, "-flto", "-fno-lto") for command in commands}, {"-fno-lto"})

    def test_only_amalgam_units_go_beyond_the_baseline(self) -> None:
        folders = {file.parent.name for file, command in self.commands.items() if " -m" in command}
        self.assertEqual(folders, {"amalgam"})
