"""A Doc gets the same entities however it is run."""

import json
import os
import random
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from models import confidences, offsets
from spacy_crf.pipeline import batches


@pytest.fixture(scope="module")
def texts(articles):
    return [*articles, "", "\n", "Gent", "Anke de", "Wit", "Noord-", "\nHolland", "in Gent " * 200]


@pytest.fixture(scope="module")
def alone(load, texts):
    return dict(zip(texts, map(load(), texts), strict=True))


def assert_same(docs, texts, alone):
    for doc, text in zip(docs, texts, strict=True):
        assert offsets(doc) == offsets(alone[text])
        assert confidences(doc) == pytest.approx(confidences(alone[text]), abs=1e-4)


@pytest.mark.parametrize("batch_size", [2, 5, 1000])
def test_in_any_batch_and_order(trained, texts, alone, batch_size):
    for order in texts, random.Random(batch_size).sample(texts, len(texts)):
        assert_same(trained.pipe(order, batch_size=batch_size), order, alone)


def test_in_a_batch_too_large_to_tag_at_once(trained, texts, alone, monkeypatch):
    monkeypatch.setattr(batches, "_TOKENS_AT_A_TIME", 150)
    assert_same(trained.pipe(texts), texts, alone)


def test_inside_memory_zones(load, texts, alone):
    nlp = load()
    for _ in range(2):
        with nlp.memory_zone():
            assert_same(nlp.pipe(texts), texts, alone)


def test_from_four_threads(load, texts, alone):
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert_same(pool.map(load(), texts * 3), texts * 3, alone)
    finally:
        sys.setswitchinterval(interval)


TWO_PROCESSES = """
import json, sys, spacy, torch
torch.set_num_threads(2)
nlp, texts = spacy.load(sys.argv[1]), json.load(sys.stdin)
torch.ones(1 << 20).exp().sum()  # starts the thread pool that a forked worker would hang on
nlp(" ".join(texts))
docs = nlp.pipe(texts, n_process=2, batch_size=len(texts) // 2)
print(json.dumps([[(e.start_char, e.end_char, e.label_, e._.confidence) for e in d.ents]
                  for d in docs]))
"""


def test_with_two_processes(trained_path, texts, alone):
    # OMP_NUM_THREADS=1 would hide the hang. A session of its own lets us end hung workers.
    with subprocess.Popen(
        [sys.executable, "-c", TWO_PROCESSES, trained_path],
        env={name: value for name, value in os.environ.items() if "NUM_THREADS" not in name},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        try:
            output, _ = process.communicate(json.dumps(texts).encode(), timeout=120)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    for found, text in zip(json.loads(output), texts, strict=True):
        assert [tuple(ent[:3]) for ent in found] == offsets(alone[text])
        assert [ent[3] for ent in found] == pytest.approx(confidences(alone[text]), abs=1e-4)
