"""Adds to a repaired wheel the licence of every library that it carries."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

# These are compiled into the module, so no file in the wheel shows them.
LINKED_IN = ["eigen", "libarchive", "xxhash"]


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    texts: Path
    files: frozenset[str]


def conda_packages(prefix: Path) -> dict[str, Package]:
    records = [json.loads(path.read_text()) for path in prefix.glob("conda-meta/*.json")]
    return {
        record["name"]: Package(
            record["name"],
            record["version"],
            record["license"],
            Path(record["extracted_package_dir"], "info/licenses"),
            frozenset(record["files"]),
        )
        for record in records
    }


def owner(library: Path, packages: dict[str, Package]) -> Package:
    """The package of a library that auditwheel copied, and to whose name it added a digest."""
    name = re.sub(r"-[0-9a-f]{8}(?=\.so)", "", library.name)
    for package in packages.values():
        if f"lib/{name}" in package.files:
            return package
    sys.exit(f"{library.name} comes from no package of the build, so its licence is not known")


def copy_texts(source: Path, target: Path) -> None:
    if not any(path.is_file() for path in source.rglob("*")):
        sys.exit(f"{source} has no licence")
    shutil.copytree(source, target)


def add_licences(contents: Path, tools: Path, libraries: Path) -> None:
    target = next(contents.glob("*.dist-info")) / "licenses" / "third-party"
    packages = conda_packages(tools)
    carried = {owner(library, packages) for library in contents.glob("*.libs/*")}
    carried.update(packages[name] for name in LINKED_IN)
    lines = ["From conda-forge, whose recipes name each one's source:"]
    for package in sorted(carried, key=lambda package: package.name):
        copy_texts(package.texts, target / package.name)
        lines.append(f"  {package.name} {package.version}: {package.licence}")
    copy_texts(tools / "share/licenses/gcc", target / "gcc")
    lines.append("  libgcc and libstdc++: GPL-3.0-only WITH GCC-exception-3.1")
    lines.append("From Debian 13's archive:")
    for folder in sorted(libraries.glob("share/licenses/*")):
        copy_texts(folder, target / folder.name)
        lines.append(f"  {folder.name}")
    # pybind11 is installed beside the Python that runs this.
    copy_texts(next(Path(sys.prefix).rglob("pybind11-*.dist-info/licenses")), target / "pybind11")
    lines.append("From PyPI:\n  pybind11\n")
    (target / "README.txt").write_text("\n".join(lines))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("wheel", "tools", "libraries", "out"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        wheel = [sys.executable, "-m", "wheel"]
        subprocess.run([*wheel, "unpack", "--dest", scratch, given.wheel], check=True)
        contents = next(Path(scratch).iterdir())
        add_licences(contents, given.tools, given.libraries)
        subprocess.run([*wheel, "pack", "--dest-dir", given.out, contents], check=True)


if __name__ == "__main__":
    main()
