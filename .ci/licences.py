"""Reads lines of `package|licence`, and fails on a licence that is neither permissive nor the MPL."""

import re
import sys

ALLOWED = {
    "0BSD",
    "Apache-2.0",
    "Apache-2.0 WITH LLVM-exception",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "IJG",
    "ISC",
    "MIT",
    "MIT-0",
    "MPL-2.0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
}


def is_allowed(expression: str) -> bool:
    """Whether an SPDX expression can be met with allowed licences."""
    while inner := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(
            inner[0], "MIT" if is_allowed(inner[1]) else "other"
        )
    choices = re.split(r" OR |/", expression)
    return any(
        all(name.strip() in ALLOWED for name in choice.split(" AND "))
        for choice in choices
    )


packages = {line.strip().removesuffix(" (*)") for line in sys.stdin if "|" in line}
refused = sorted(
    package for package in packages if not is_allowed(package.split("|")[1])
)
print(f"{len(packages)} packages, {len(refused)} with another licence")
sys.exit("\n".join(refused) or 0)
