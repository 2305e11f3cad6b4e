import csv
import http.client
import json
import os
import re
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from clsi.encoders.cache import cached_arrays, keeping_nothing
from clsi.files.essays.essay import Essay
from clsi.model.model import Model
from clsi.web.service.app import create_app
from clsi.web.service.orders import MAX_BODY, Order
from clsi.web.service.queue import WorkQueue
from clsi.web.service.results import Results

TOKEN = "0123456789abcdef"


@pytest.fixture(scope="module")
def results(model_file):
    return Results(Model.load(model_file))


@pytest.fixture(scope="module")
def client(results):
    return create_app(results, WorkQueue(1)).test_client()


@pytest.fixture(scope="module")
def pupils(examples):
    with (examples / "class.csv").open(encoding="utf-8", newline="") as file:
        return [{"id": row["id"], "text": row["text"]} for row in csv.DictReader(file)]


def post(client, route, body):
    """The answer, which must be as the service's own description says."""
    answer = client.post(route, json=body)
    document = client.get("/openapi.json").json
    described, parts = document["paths"][route]["post"], {"components": document["components"]}
    schema = described["responses"][str(answer.status_code)]["content"]["application/json"]["schema"]
    jsonschema.validate(answer.json, schema | parts)
    if answer.status_code == 200:
        jsonschema.validate(body, described["requestBody"]["content"]["application/json"]["schema"] | parts)
        record = parts["components"]["schemas"][schema["items"]["$ref"].split("/")[-1]]
        assert {key for one in answer.json for key in one} <= set(record["properties"])
    return answer


def write_table(rows):
    with Path("in.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize(
    ("route", "settings", "flags"),
    [
        ("score", {}, []),
        ("score", {"explain": True}, ["--explain"]),
        ("check", {}, []),
        ("check", {"writers": "learner"}, ["--writers", "learner"]),
    ],
)
def test_it_gives_the_commands_json(client, clsi, model_file, pupils, route, settings, flags):
    rows = [*pupils, {"id": "blank", "text": ""}, pupils[0] | {"id": "copy"}]
    write_table(rows)
    model = ["-m", model_file] if route == "score" else []
    expected = json.loads(clsi(route, "in.csv", "--format", "json", *flags, *model).stdout)
    assert post(client, f"/{route}", {"essays": rows, **settings}).json == expected


def test_it_refers_as_the_command_does(client, clsi, model_file, pupils):
    rows = [row | {"first_rater": 1 + number % 6} for number, row in enumerate(pupils)]
    write_table(rows)
    flags = ["--first-rater", "first_rater", "--refer", 0.25, "--format", "json"]
    expected = json.loads(clsi("score", "in.csv", "-m", model_file, *flags).stdout)
    assert post(client, "/score", {"essays": rows, "refer": 0.25}).json == expected
    assert any(record["refer"] for record in expected)


def test_every_form_of_a_request_gives_the_same(client, essay, model_file):
    (record,) = client.post("/score", data="\ufeff" + essay, content_type="text/plain").json
    for body in ({"text": essay}, [essay], [{"text": essay, "id": 1}], {"essays": [essay]}):
        assert post(client, "/score", body).json == [record]
    assert record["model"] == client.get("/health").json["model"] == model_file.read_bytes()[-8:].hex()
    assert post(client, "/score", {"text": essay, "first_rater": 4.5}).json[0]["final"] == 4.5


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ("", 400, "not JSON"),
        ("作文", 400, "not JSON (line 1, column 1)"),
        ('{"text": "作文"}'.encode("gbk"), 400, "UTF-8"),
        ('{"text": "\\ud800"}', 400, "UTF-8"),
        ('{"text": "", "refer": NaN}', 400, "not finite"),
        ("[" * 100_000, 400, "nested too deeply"),
        ("3", 400, "an object with `text`"),
        ("[]", 400, "no essays"),
        ("{}", 400, "`text` is missing"),
        ('[{"text": ""}, {"txt": ""}]', 400, "Essay 2: there is no field `txt`"),
        ('{"essays": 3}', 400, "`essays` must be a list"),
        ('{"essays": [3]}', 400, "Essay 1: an object with `text`"),
        ('{"text": "", "refer": "a"}', 400, "`refer` must be a number"),
        ('{"text": "", "refer": -1}', 400, "from 0 to 1"),
        ('{"text": "", "first_rater": true}', 400, "`first_rater` must be"),
        ('{"text": "", "id": [1]}', 400, "`id` must be a string"),
        ('{"text": 3}', 400, "`text` must be a string"),
        ('{"text": "", "explain": "no"}', 400, "true or false"),
        ('{"text": "", "first_rater": 3, "refer": 20}', 400, "from 0 to 1"),
        ('{"text": "", "refer": 0.2}', 400, "first_rater"),
        ('{"text": "", "first_rater": "很好啊"}', 422, "很好啊"),
        ('{"text": "好", "first_rater": 99}', 422, "99"),
        (json.dumps([""] * 1001), 413, "at most 1,000"),
        (json.dumps({"text": "a" * 200_001}), 413, "over 200,000 characters"),
        (" " * (MAX_BODY + 1), 413, "bytes"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_input_is_told_its_cause(client, body, status, cause):
    answer = client.post("/score", data=body)
    assert (answer.status_code, cause in answer.json["error"]) == (status, True), answer.json


_VALUES = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text("优的。a\n\0😀1")
_NAMES = st.sampled_from(["id", "prompt", "first_rater", "explain", "refer", "writers"])


@given(st.sampled_from(["/score", "/check"]), st.text(), st.dictionaries(_NAMES, _VALUES, max_size=2))
def test_no_request_is_a_fault_of_the_service(client, route, text, fields):
    assert client.post(route, json={"text": text, **fields}).status_code in (200, 400, 422)


def test_other_routes_and_methods_are_explained(client):
    assert "no such route" in client.get("/").json["error"]
    answer = client.get("/score")
    assert (answer.status_code, "POST" in answer.headers["Allow"]) == (405, True)


def test_another_sites_page_is_refused(client):
    for headers in ({"Host": "example.test"}, {"Origin": "http://example.test"}):
        assert client.post("/check", json=["好"], headers=headers).status_code == 403


def test_a_token_is_asked_for(results):
    client = create_app(results, WorkQueue(1), TOKEN).test_client()
    headers = [{}, *({"Authorization": given} for given in (TOKEN, "Bearer x", f"Bearer {TOKEN}"))]
    answers = [client.post("/check", json=["好"], headers=one | {"Host": "example.test"}) for one in headers]
    assert [answer.status_code for answer in answers] == [401, 401, 401, 200]
    assert client.get("/health").status_code == 200


@pytest.mark.parametrize(
    ("flags", "cause"), [(["--host", "0.0.0.0"], "needs a token"), (["--token", "short"], "at least 16")]
)
def test_it_does_not_start_unprotected(clsi, flags, cause):
    assert cause in clsi("serve", *flags, status=1).stderr  # there is no model, so it could never listen


def test_a_full_queue_refuses_and_recovers(results):
    queue, entered, release = WorkQueue(1, places=1), threading.Event(), threading.Event()
    client = create_app(results, queue).test_client()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(queue.run, lambda: (entered.set(), release.wait(30)))
        assert entered.wait(30)
        refused, health = client.post("/check", json=["好"]), client.get("/health")
        release.set()
    assert (refused.status_code, refused.headers["Retry-After"], health.status_code) == (429, "1", 200)
    assert client.post("/check", json=["好"]).status_code == 200


def test_a_score_does_not_depend_on_the_requests_that_it_shares_a_batch_with(results, examples, marked):
    with (examples / "class.csv").open(encoding="utf-8-sig", newline="") as file:
        texts = [row["text"] for row in csv.DictReader(file)]
    texts += [
        texts[0],
        texts[1][:120] + texts[2],
        marked[0][0],
        "",
        texts[3] + "我知到了，因该去，以经晚了。",
    ]
    unbroken = ["".join(text.split()) for text in texts]
    for batch in texts, unbroken:
        orders = [Order([Essay("1", text, "我的家")], explain=row % 5 == 0) for row, text in enumerate(batch)]
        orders.append(Order([Essay("1", batch[0], cells={"first_rater": "2"})]))
        assert results.score_each(orders) == list(map(results.score, orders))


def test_waiting_items_are_done_together_and_only_the_one_at_fault_fails():
    queue, batches, entered, release = WorkQueue(1), [], threading.Event(), threading.Event()

    def invert(numbers):
        batches.append(sorted(numbers))
        entered.set()
        release.wait(30)
        return [1 / number for number in numbers]

    with ThreadPoolExecutor(4) as pool:
        answers = [pool.submit(queue.run_together, invert, 1)]
        assert entered.wait(30)
        answers += [pool.submit(queue.run_together, invert, number) for number in (2, 0, 4)]
        while queue._waiting.qsize() < 3:
            release.wait(0.01)
        release.set()
    assert batches[:2] == [[1], [0, 2, 4]]
    assert [answers[row].result() for row in (0, 1, 3)] == [1, 0.5, 0.25]
    assert isinstance(answers[2].exception(), ZeroDivisionError)


def test_clients_that_were_answered_together_are_waited_for_and_a_lone_one_is_not(monkeypatch):
    monkeypatch.setattr("clsi.web.service.queue._PATIENCE", 30)
    queue, batches, entered, release = WorkQueue(1), [], threading.Event(), threading.Event()

    def note(items):
        batches.append("".join(sorted(items)))
        if items == ["b"]:
            entered.set()
            release.wait(30)
        return items

    with ThreadPoolExecutor(2) as pool:
        queue.run_together(note, "a")
        again = pool.submit(lambda: [queue.run_together(note, item) for item in "bd"])
        assert entered.wait(10)
        other = pool.submit(queue.run_together, note, "c")
        while not queue._waiting.qsize():
            release.wait(0.01)
        release.set()
    assert (batches, again.result(), other.result()) == (["a", "b", "cd"], ["b", "d"], "c")


def test_a_fault_is_logged_without_the_essay(client, results, monkeypatch, caplog, essay):
    monkeypatch.setattr(results, "score_each", lambda orders: [{}[one.essays[0].text] for one in orders])
    answer = client.post("/score", json=[essay])
    assert (answer.status_code, "KeyError" in caplog.text) == (500, True)
    assert essay[:8] not in caplog.text + answer.text


def test_an_encoders_reading_is_not_kept(tmp_path, monkeypatch):
    monkeypatch.setenv("CLSI_CACHE", str(tmp_path))
    with keeping_nothing():
        assert cached_arrays("test", ["作文"], lambda texts: [np.ones(1)]) == [1]
    assert list(tmp_path.iterdir()) == []


def test_the_real_service_answers_many_clients_and_ends_on_sigterm(client, model_file, pupils, tmp_path):
    command = [sys.executable, Path(__file__).parents[2] / "cli.py", "serve", "-m", model_file, "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(tmp_path)}, **pipes) as run:
        try:
            port = int(re.search(r"127\.0\.0\.1:(\d+)", run.stdout.readline())[1])

            def send(body):
                connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
                connection.request("POST", "/score", json.dumps(body))
                return connection

            connections = list(map(send, pupils * 2))
            run.send_signal(signal.SIGTERM)
            answers = [json.load(connection.getresponse()) for connection in connections]
            assert (run.wait(60), run.stdout.read()) == (0, "")
        finally:
            run.kill()
    assert answers == [client.post("/score", json=pupil).json for pupil in pupils] * 2
    assert list(tmp_path.iterdir()) == []
