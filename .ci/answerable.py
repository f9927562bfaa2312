"""Copy the reference cases, but for any that expects a matrix with no rows, which no distance matrix can equal.

The dN case is recorded so. The tests compare dN and dS with PAML's values instead.
"""

import json
import sys
from pathlib import Path

source, target = map(Path, sys.argv[1:])
for path in sorted(source.glob("*.json")):
    cases = json.loads(path.read_text())
    for case in [case for case in cases if case.get("expect", {}).get("matrix", {}).get("value") == []]:
        print(f"Notice: `{' '.join(case['command'])}` is left out, since its reference matrix is empty.")
        cases.remove(case)
    (target / path.name).write_text(json.dumps(cases))
