"""Where command lines differ between Windows and other systems."""

import shlex
import subprocess
import sys
from pathlib import Path

WINDOWS = sys.platform == "win32"


def command_line(*words: str | Path) -> str:
    """Quoted for the user's shell."""
    join = subprocess.list2cmdline if WINDOWS else shlex.join
    return join([str(word) for word in words])


def unquoted(argument: str) -> str:
    """On Windows, `spacy project` and cmd.exe pass single quotes on to the program."""
    quoted = len(argument) > 1 and argument[0] == argument[-1] == "'"
    return argument[1:-1] if WINDOWS and quoted else argument
