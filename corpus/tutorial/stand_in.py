"""Stands in for an annotator: python stand_in.py TASKS EXPORT

It marks the names of answers.csv in a round's tasks, and saves them as Label Studio exports them.
"""

import csv
import json
import re
import sys
from pathlib import Path

with Path(__file__).with_name("answers.csv").open(encoding="utf-8", newline="") as file:
    LABELS = {row["name"]: row["label"] for row in csv.DictReader(file)}
# The longest first. "Hope is high" names no ship.
NAME = re.compile(rf"\b({'|'.join(sorted(LABELS, key=len, reverse=True))})\b(?! is high)")

tasks = json.loads(Path(sys.argv[1]).read_bytes())
for task in tasks:
    found = NAME.finditer(task["data"]["text"])
    values = [{"start": m.start(), "end": m.end(), "labels": [LABELS[m[0]]]} for m in found]
    task["annotations"] = [{"result": [{"type": "labels", "value": each} for each in values]}]
Path(sys.argv[2]).write_text(json.dumps(tasks), encoding="utf-8")
