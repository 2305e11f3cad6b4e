"""`clsi serve` under load on loopback, beside `clsi score` on the same essays.

python benchmarks/service.py [--requests 5000] [--clients 16] [--model FILE]    (on an idle machine)

Each request has one acea essay. Every answer is compared with what the command makes of that essay alone.
"""

import argparse
import csv
import http.client
import json
import re
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
from common import CLSI, SHARED, WORK, essay_set, lm

from clsi.files.essays.essay import Essay
from clsi.marking.scoring import scored as score_essays
from clsi.model.model import Model


def load(port, texts, clients, process):
    """Each request's status, score and seconds, and the service's resident megabytes after it."""
    own = threading.local()

    def ask(text):
        if not hasattr(own, "connection"):
            own.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        start = time.perf_counter()
        own.connection.request("POST", "/score", json.dumps({"text": text}))
        answer = own.connection.getresponse()
        records, seconds = json.load(answer), time.perf_counter() - start
        raw = records[0]["raw"] if answer.status == 200 else None
        return answer.status, raw, seconds, process.memory_info().rss / 1e6

    with ThreadPoolExecutor(clients) as pool:
        return np.array(list(pool.map(ask, texts)), float).T


def batch_seconds(texts, model):
    table = WORK / "service.csv"
    with table.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])
    start = time.perf_counter()
    subprocess.run([*CLSI, "score", table, "-m", model, "--format", "json"], check=True, capture_output=True)
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--requests", type=int, default=5000)
    parser.add_argument("--clients", type=int, default=16)
    parser.add_argument("--model", type=Path, help="by default, one is fitted on the highschool essays")
    options = parser.parse_args()
    model = options.model or WORK / "service.model"
    if not options.model:
        table = SHARED / "data/essays/highschool.csv"
        subprocess.run([*CLSI, "fit", table, "--lm", lm(), "-o", model], check=True, capture_output=True)
    essays = essay_set("acea")[0][: options.requests]
    texts = [essays[number % len(essays)] for number in range(options.requests)]

    with psutil.Popen([*CLSI, "serve", "-m", model, "--port", "0"], stdout=subprocess.PIPE, text=True) as run:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", run.stdout.readline())[1])
            alone = load(port, texts[:100], 1, run)[2]
            start = time.perf_counter()
            status, raw, seconds, memory = load(port, texts, options.clients, run)
            took = time.perf_counter() - start
        finally:
            run.terminate()
    batch = len(essays) / batch_seconds(essays, model)

    fitted = Model.load(model)
    singly = (next(score_essays(fitted, [Essay("1", text)], None, False, 1)).assessment for text in essays)
    expected = [next((estimate.raw for estimate in one.estimates.values()), np.nan) for one in singly]
    same = np.isclose(raw, np.resize(expected, len(raw)), rtol=0, atol=0, equal_nan=True)
    print(f"{len(texts)} requests, {options.clients} clients: {np.sum(status != 200):.0f} errors")
    print(f"scores unlike the command's: {np.sum(~same)}")
    print("latency in ms, median, 95th and 99th:", np.percentile(seconds * 1000, [50, 95, 99]).round())
    print(f"latency of one client alone, median: {np.median(alone) * 1000:.0f} ms")
    print(f"essays a second: {len(texts) / took:.0f}; the batch command: {batch:.0f}")
    print(f"throughput over the batch command's: {len(texts) / took / batch:.2f}")
    print("resident MB after each fifth:", [round(part[-1]) for part in np.array_split(memory, 5)])


if __name__ == "__main__":
    main()
