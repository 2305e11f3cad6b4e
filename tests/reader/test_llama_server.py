"""Against a real llama-server: `make test-reader`. Its model is too small to say anything of use."""

import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from clsi.files.essays.essay import Essay
from clsi.reader import questions
from clsi.reader.address import Address
from clsi.reader.client import Client
from clsi.reader.faults import ServerFault
from clsi.reader.reader import Reader

PROGRAM = os.environ.get("CLSI_LLAMA_SERVER")
ESSAY = "昨天下午，我和妈妈去公园。我以经很久没有这么高兴了。"
RATINGS = questions.for_ratings(False, ())

pytestmark = pytest.mark.skipif(not PROGRAM, reason="`make test-reader` runs it")


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    model = tmp_path_factory.mktemp("llama") / "small.gguf"
    subprocess.run([sys.executable, Path(__file__).with_name("llama.py"), model], check=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--host", "127.0.0.1", "--port", port, "--ctx-size", 1024, "--parallel", 1, "--threads", 1]
    with subprocess.Popen([PROGRAM, "--model", model, *map(str, flags)]) as server:
        try:
            url, deadline = f"http://127.0.0.1:{port}", time.monotonic() + 120
            while not is_up(url):
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.5)
            yield url
        finally:
            server.kill()


def is_up(url):
    try:
        return bool(Client(Address.of(url)).model)
    except ServerFault:
        return False


def test_it_finds_the_model_and_gets_ratings_within_the_schema(url):
    reader = Reader.at(url)
    (rating,) = reader.rate([Essay("1", ESSAY)], *RATINGS)
    assert (reader.name, len(rating.values)) == ("small.gguf", 3)


def test_it_holds_the_model_to_the_schema_of_a_comment(url):
    """In English, which this model can bring to an end."""
    said = Client(Address.of(url)).ask(
        "Comment briefly, in JSON.", "I went to a park.", questions.ContentComment
    )
    assert all(len(point.quotation) <= questions.LONGEST_QUOTATION for _, point in said)


def test_an_essay_longer_than_the_context_is_told_as_that(url):
    reader, essay = Reader.at(url), Essay("1", ESSAY * 150)
    assert list(reader.rate([essay], *RATINGS)) == [None]
    assert reader.fault(essay).key == "reader_faults.too_long"


def test_the_command_keeps_its_own_findings_when_the_answer_is_cut_off(clsi, url, monkeypatch):
    monkeypatch.setattr("clsi.reader.client._MOST_TOKENS", 3)
    plain, read = (
        clsi("check", "-", "--format", "json", *flags, stdin=ESSAY) for flags in ([], ["--reader", url])
    )
    (before,), (after,) = json.loads(plain.stdout), json.loads(read.stdout)
    assert [edit for edit in after["edits"] if edit["source"] != "reader"] == before["edits"] != []
    assert "for 1 essay: an answer that was cut off" in read.stderr
