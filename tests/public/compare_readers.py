"""Reads the ARFF, .ts and MATLAB files that come with SciPy and aeon, with them and with hdxbar.

No value may differ. Only what cannot be samples may be refused, and three malformed files.
"""

import contextlib
import re
import subprocess
import sys
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import aeon
import numpy as np
import scipy.io
import scipy.sparse
from aeon.datasets import load_from_arff_file, load_from_ts_file
from scipy.io.arff import loadarff

DUMP = sys.argv[1]
SCIPY = Path(scipy.io.__file__).parent
AEON = Path(aeon.__file__).parent
# SciPy mends these: bytes that are no UTF-8, and two headers with fields of the wrong type.
MALFORMED = {"broken_utf8.mat", "miuint32_for_miint32.mat", "miutf8_array_name.mat"}


class Refused(Exception):
    pass


def read(path, label="", features=""):
    with tempfile.NamedTemporaryFile(suffix=".npz") as out:
        done = subprocess.run(
            [DUMP, path, out.name, label, features], capture_output=True, text=True
        )
        assert done.returncode in (0, 1), f"{path}: the reader crashed"
        if done.returncode == 1:
            raise Refused(done.stderr.strip())
        return dict(np.load(out.name))


def word(value):
    text = (value.decode() if isinstance(value, bytes) else str(value)).strip()
    try:
        return repr(float(text))
    except ValueError:
        return "" if text == "?" else text


def same_words(found, expected):
    assert [word(x) for x in found] == [word(x) for x in expected], (found, expected)


def same_numbers(found, expected, columns=slice(None)):
    less_origins = np.asarray(expected, float) - found["origins"][columns]
    np.testing.assert_array_equal(found["numbers"][:, columns], less_origins.astype(np.float32))


def same_recordings(found, recordings, labels):
    """aeon gives each recording as channels by steps, and labels in small letters."""
    if found["starts"].size:
        assert list(np.diff(found["starts"])) == [x.shape[1] for x in recordings]
        same_numbers(found, np.concatenate([x.T for x in recordings]))
    else:
        same_numbers(found, np.concatenate(list(recordings)))
    same_words(np.char.lower(found["labels"]), [str(y).lower() for y in labels])


def check_ts(path):
    recordings, labels, header = load_from_ts_file(str(path), return_meta_data=True)
    if header["targetlabel"]:
        return refused(path, "regression")
    same_recordings(read(path), recordings, labels)
    return "same"


def check_aeon_arff(path):
    same_recordings(read(path), *load_from_arff_file(str(path)))
    return "same"


def check_scipy_arff(path):
    try:
        table, header = loadarff(path)
    except (NotImplementedError, OSError):
        return beyond_scipy(path)
    if len(table) == 0:
        return refused(path, "no samples")
    if header.types() == ["relational"]:
        name = header.names()[0]
        if any(kind.kind == "M" for kind, _ in table[0][name].dtype.fields.values()):
            return refused(path, "relational")
        same_numbers(
            read(path, "-"), [np.concatenate([row[name].tolist() for row in table]).ravel()]
        )
        return "same"
    found = read(path, "-")
    assert list(found["names"]) == header.names()
    for column, (name, kind) in enumerate(zip(header.names(), header.types(), strict=True)):
        if kind == "numeric":
            same_numbers(found, table[name], column)
        elif kind == "date":
            dates = [np.datetime64(text or "NaT") for text in found[f"words{column}"].tolist()]
            np.testing.assert_array_equal(np.array(dates, table[name].dtype), table[name])
        else:
            same_words(found[f"words{column}"], table[name])
    return "same"


def beyond_scipy(path):
    with contextlib.suppress(Refused):
        read(path, "-")
    return "that SciPy cannot read"


def refused(path, cause, features=""):
    try:
        read(path, "-", features)
    except Refused as refusal:
        assert cause in str(refusal), refusal
        return f"refused ({cause or 'not numbers or texts'})"
    raise AssertionError(f"{path} {features} should have been refused")


def variables(name, value):
    """With the fields of a single struct, as hdxbar names them."""
    if type(value) is np.ndarray and value.dtype.names and value.shape == (1, 1):
        for field in value.dtype.names:
            if not re.match(r"_\d+_", field):  # SciPy's name for a field that occurs again.
                yield from variables(f"{name}.{field}", value[0, 0][field])
    else:
        yield name, value.toarray() if scipy.sparse.issparse(value) else value


def check_variable(path, name, value):
    plain = type(value) is np.ndarray and value.size > 0
    if plain and value.dtype.kind in "biuf":
        same_numbers(read(path, "-", name), value.reshape(len(value), -1))
    elif plain and value.dtype.kind == "U" and value.ndim == 1:
        found = read(path, "-", name)
        if "".join(value).strip():
            same_words(found["texts"] if found["texts"].size else found["words0"], value)
        else:
            same_numbers(found, [[np.nan]])
    elif plain and value.dtype.kind == "O" and all(is_single(cell) for cell in value.flat):
        found = read(path, "-", name)
        for column, cells in enumerate(value.T):
            expected = [cell.item() if cell.size else np.nan for cell in cells]
            if f"words{column}" in found:
                same_words(found[f"words{column}"], expected)
            else:
                same_numbers(found, expected, column)
    else:
        return refused(path, "", name)
    return "same"


def is_single(cell):
    return type(cell) is np.ndarray and cell.size <= 1 and cell.dtype.kind in "biufU"


def check_matlab(path):
    version = scipy.io.matlab.matfile_version(path)[0]
    if version == 0:
        yield refused(path, "MATLAB 4")
    elif path.name in MALFORMED:
        refused(path, "")
        yield "refused (malformed)"
    elif version == 2:  # SciPy cannot read it, but has the same variable in version 7.
        twin = scipy.io.loadmat(path.with_name(path.name.replace("hdf5", "double")))
        yield check_variable(path, "testdouble", twin["testdouble"])
    else:
        try:
            contents = scipy.io.loadmat(path)
        except Exception:
            yield beyond_scipy(path)
            return
        for top, value in contents.items():
            if not top.startswith("__"):
                yield from (check_variable(path, *pair) for pair in variables(top, value))


warnings.simplefilter("ignore")
checks = [
    (".ts files of aeon", AEON.rglob("*.ts"), lambda path: [check_ts(path)]),
    ("ARFF files of aeon", AEON.rglob("*.arff"), lambda path: [check_aeon_arff(path)]),
    ("ARFF files of SciPy", SCIPY.rglob("*.arff"), lambda path: [check_scipy_arff(path)]),
    ("variables in SciPy's MATLAB files", SCIPY.rglob("*.mat"), check_matlab),
]
failures = 0
for title, paths, check in checks:
    outcomes = Counter()
    for path in sorted(paths):
        try:
            outcomes.update(list(check(path)))
        except Exception as fault:
            failures += 1
            print(f"FAILED {path.name}: {type(fault).__name__} {str(fault)[:400]}")
    assert outcomes["same"] > 0
    print(
        f"{title}: " + "; ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common())
    )
sys.exit(failures > 0)
