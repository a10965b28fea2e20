"""Our xnnpack.h against Debian 13's."""

import re
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

from build_tree import FACTS, SOURCE_DIR, run, run_program
from declarations import Header

OURS = SOURCE_DIR / "include/xnnpack.h"
THEIRS = Path(FACTS["xnnpack_header"])

PROBE = """\
#include "{header}"
#include <cstddef>
#include <iostream>
#include <type_traits>
#include <typeinfo>
// The wrapper keeps the qualifiers that typeid would drop.
#define TYPE(...) typeid(std::type_identity<__VA_ARGS__>).name()
#define SHOW(...) std::cout << #__VA_ARGS__ << '\\t' << (__VA_ARGS__) << '\\n';
int main() {{
{statements}
}}
"""


def expressions(header: Header) -> Iterator[str]:
    """C++ expressions whose values together pin down all that the header declares."""
    yield from (f"TYPE(decltype({function}))" for function in header.functions())
    yield from (f"TYPE({typedef})" for typedef in header.typedefs())
    for macro in header.macros():
        yield from (macro, f"TYPE(decltype({macro}))")
    for enum, enumerators in header.enums().items():
        yield f"TYPE(std::underlying_type_t<{enum}>)"
        yield from (f"{enum}::{enumerator}" for enumerator in enumerators)
    for record, members in header.records().items():
        yield from (f"sizeof({record})", f"alignof({record})")
        for member in members:
            yield from (f"offsetof({record}, {member})", f"TYPE(decltype({record}().{member}))")


def evaluate(wanted: list[str], header: Path) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "probe.cc"), Path(folder, "probe")
        source.write_text(PROBE.format(header=header, statements="\n".join(f"SHOW({each})" for each in wanted)))
        run(FACTS["cxx_compiler"], "-std=c++20", "-w", "-I", FACTS["pthreadpool_include_dir"], source, "-o", program)
        return dict(line.split("\t") for line in run_program(program).splitlines())


class HeaderTest(unittest.TestCase):
    maxDiff = None

    def test_every_type_constant_and_layout_is_the_same(self) -> None:
        self.assertNotIn("Weebill", THEIRS.read_text())
        wanted = list(expressions(Header(OURS)))
        ours, theirs = evaluate(wanted, OURS), evaluate(wanted, THEIRS)
        self.assertEqual({each: (ours[each], theirs[each]) for each in wanted if ours[each] != theirs[each]}, {})

    def test_the_comparison_misses_no_name(self) -> None:
        header = Header(OURS)
        compared = set(re.findall(r"\w+", " ".join(expressions(header))))
        without_a_value = {"XNN_DEPRECATED", "xnn_code_cache", "xnn_operator", "xnn_post_operation"}
        without_a_value |= {"xnn_runtime", "xnn_subgraph", "xnn_workspace"}
        self.assertEqual(set(re.findall(r"\b(?:xnn|XNN)_\w+", header.text)) - compared, without_a_value)

    def test_no_enumerator_or_member_is_left_out(self) -> None:
        ours, theirs = Header(OURS), Header(THEIRS)
        self.assertEqual(ours.enums(), {name: theirs.enums()[name] for name in ours.enums()})
        self.assertEqual(ours.records(), {name: theirs.records()[name] for name in ours.records()})

    def test_every_function_and_constant_is_declared(self) -> None:
        ours, theirs = Header(OURS), Header(THEIRS)
        self.assertEqual(ours.functions().keys(), theirs.functions().keys())
        self.assertEqual(set(ours.macros()), set(theirs.macros()))
