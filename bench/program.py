"""Runs factmill for the comparisons."""

import json
import os
import subprocess
from typing import Any


def run(factmill: str, *arguments: str, **settings: str) -> str:
    """Returns a command's output. Each setting is named like its FACTMILL_ variable, in lower case."""
    variables = {f"FACTMILL_{name.upper()}": value for name, value in settings.items()}
    command = [factmill, *arguments]
    return subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE, check=True, text=True).stdout


def records(factmill: str, *arguments: str, **settings: str) -> list[dict[str, Any]]:
    """Returns the output of a command that writes JSON Lines."""
    return [json.loads(line) for line in run(factmill, *arguments, **settings).split("\n") if line]
