"""Calls the hdxbar on the PATH."""

import json
import subprocess
from typing import Any


def hdxbar(command: str, *words: str) -> Any:
    """The JSON result of a command. A word KEY=VALUE is a setting; the others go as they are."""
    arguments = [f"--set={word}" if "=" in word and word[0] != "-" else word for word in words]
    done = subprocess.run(
        ["hdxbar", command, "--json", *arguments], check=True, stdout=subprocess.PIPE
    )
    return json.loads(done.stdout)
