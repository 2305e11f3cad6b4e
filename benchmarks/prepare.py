"""Give your own conversion of the public data our folds and our order of rows, and say where it differs.

python benchmarks/prepare.py CONVERTED PREPARED

CONVERTED has the folders that README.md lists, and PREPARED is a new folder for CLSI_SHARED to name.
fingerprints.json knows each text only by a digest, which ignores white space. `--record DATA` makes it.
"""

import argparse
import csv
import gzip
import hashlib
import json
import shutil
from collections import defaultdict
from pathlib import Path

FINGERPRINTS = Path(__file__).with_name("fingerprints.json")


def read(path):
    if path.suffix == ".gz":
        return [{"text": gzip.decompress(path.read_bytes()).decode()}]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file) if path.suffix == ".csv" else map(json.loads, file))


def write(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            table = csv.DictWriter(file, list(rows[0]))
            table.writeheader()
            table.writerows(rows)
        else:
            file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def digest(*rows):
    """Of their texts and marks."""
    fields = (str(row.get(name, "")) for row in rows for name in ("text", "score", "corrected", "simile"))
    return hashlib.sha256("|".join("".join(field.split()) for field in fields).encode()).hexdigest()[:8]


def fingerprint(rows):
    """Each row's digest and fold or, where there are no folds, one digest of them all."""
    return " ".join(f"{digest(row)}:{row['fold']}" for row in rows) if "fold" in rows[0] else digest(*rows)


def dealt(rows, known):
    """Those of `rows` that we used, as we ordered them, with their folds."""
    alike = defaultdict(list)
    for row in rows:
        alike[digest(row)].append(row)
    pairs = (entry.split(":") for entry in known.split())
    return [alike[key].pop(0) | {"fold": int(fold)} for key, fold in pairs if alike[key]]


def prepare(converted, prepared, fingerprints):
    """A line for each file."""
    shutil.copytree(converted, data := prepared / "data", copy_function=shutil.copyfile)
    for name, known in fingerprints.items():
        if not (path := data / name).exists():
            yield f"{name}: missing"
        elif ":" not in known:
            yield f"{name}: {'the same as' if digest(*read(path)) == known else 'differs from'} ours"
        else:
            if rows := dealt(read(path), known):
                write(path, rows)
            yield f"{name}: {len(rows)} of our {len(known.split())} rows"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("converted", type=Path)
    parser.add_argument("prepared", type=Path, nargs="?")
    parser.add_argument("--record", action="store_true")
    options = parser.parse_args()
    if options.record:
        paths = sorted(
            path for path in options.converted.glob("*/*") if path.suffix in (".csv", ".jsonl", ".gz")
        )
        found = {path.relative_to(options.converted).as_posix(): fingerprint(read(path)) for path in paths}
        FINGERPRINTS.write_text(json.dumps(found, indent=0) + "\n", "utf-8")
    elif not options.prepared or options.prepared.exists():
        parser.error("PREPARED must name a folder that does not exist yet")
    else:
        print(*prepare(options.converted, options.prepared, json.loads(FINGERPRINTS.read_bytes())), sep="\n")
