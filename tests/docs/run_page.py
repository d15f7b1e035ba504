"""Runs a page's blocks in order, in the working folder. Its Python blocks share their variables."""

import contextlib
import io
import re
import subprocess
import sys
import time
from pathlib import Path

page = Path(sys.argv[1])
blocks = re.findall(r"^```(sh|python)\n(.*?)^```$", page.read_text(), re.DOTALL | re.MULTILINE)
start = time.perf_counter()
variables = {}
for language, code in blocks:
    if language == "sh":
        subprocess.run(["bash", "-eo", "pipefail", "-c", code], stdout=subprocess.PIPE, check=True)
    else:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(compile(code, page, "exec"), variables)
if blocks:
    print(f"{page.name}: its {len(blocks)} blocks ran in {time.perf_counter() - start:.0f} s")
