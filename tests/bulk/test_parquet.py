import datetime
import decimal
import json
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import require

require(find_spec("pyarrow"), "the parquet extra")

import pyarrow as pa  # noqa: E402
import pyarrow.parquet as pq  # noqa: E402


def typed_table():
    return pa.table(
        {
            "id": pa.array([1, 2, 3, 4], pa.uint8()),
            "text": pa.array(["Gent", None, "RAISE", "Zoë Maes"], pa.large_string()),
            "at": pa.array([1_600_000_000_123_456_789, 0, 0, None], pa.timestamp("ns", "UTC")),
            "time": pa.array([123_456_789] * 4, pa.time64("ns")),
            "day": [datetime.date(2024, 2, 1)] * 4,
            "price": [decimal.Decimal("1.10")] * 4,
            "blob": [b"\xff"] * 4,
            "kind": pa.array(["a", "a", "a", "b"]).dictionary_encode(),
            "nested": [{"scores": [0.5, None]}] * 4,
            "pairs": pa.array([[("k", 1)]] * 4, pa.map_(pa.string(), pa.int16())),
        }
    )


def test_parquet_types_survive(desk):
    pq.write_table(typed_table(), "a.parquet")
    desk.tag("a.parquet", "-o", "out", "--format", "parquet")
    table = pq.read_table("out/records")
    assert table.drop_columns("entities").equals(pq.read_table("a.parquet").take([0, 3]))
    assert [found[0]["label"] for found in table["entities"].to_pylist()] == ["LOC", "PER"]
    assert [(reject["row"], reject["id"]) for reject in desk.rejects()] == [(2, 2), (3, 3)]


def test_parquet_values_become_json(desk):
    pq.write_table(typed_table(), "a.parquet", row_group_size=3)
    desk.tag("a.parquet", "-o", "out")
    first, last = desk.records()
    assert (first["day"], first["price"], first["blob"]) == ("2024-02-01", "1.10", "/w==")
    assert "12:26:40.123456789" in first["at"]
    assert (last["id"], last["at"], last["nested"]) == (4, None, {"scores": [0.5, None]})


def test_records_with_differing_fields_share_one_schema(desk):
    records = [
        {"id": 1, "text": "Gent", "score": 1, "big": 2**60 + 1, "count": 1},
        {"id": "b", "text": "", "score": 0.5, "big": 0.5, "meta": {"a": [1]}, "entities": 5},
    ]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))
    pq.write_table(pa.table({"Text": ["Gent"], "count": pa.array([2], pa.int8())}), "b.parquet")
    desk.tag("a.jsonl", "b.parquet", "-o", "out", "--format", "parquet", "--part-size", 1)
    schemas = [pq.read_schema(part) for part in Path("out/records").iterdir()]
    assert schemas == [schemas[0]] * 3
    assert pq.read_table("out/records").drop_columns("entities").to_pydict() == {
        "id": ["1", "b", "b.parquet:1"],
        "text": ["Gent", "", "Gent"],
        "score": [1.0, 0.5, None],
        "big": [str(2**60 + 1), "0.5", None],
        "count": [1, None, 2],
        "meta": [None, '{"a": [1]}', None],
        "input_entities": [None, 5, None],
    }


def test_a_broken_parquet_file_is_rejected_alone(desk):
    Path("a.parquet").write_text("not Parquet at all")
    pq.write_table(pa.table({"body": ["Gent"]}), "b.parquet")
    Path("c.txt").write_text("Gent")
    desk.tag("a.parquet", "b.parquet", "c.txt", "-o", "out", "--format", "parquet")
    assert pq.read_table("out/records")["id"].to_pylist() == ["c.txt"]
    assert [reject["source"] for reject in desk.rejects()] == ["a.parquet", "b.parquet"]


@pytest.mark.parametrize(
    ("one", "other", "common"),
    [
        (pa.array([0], pa.timestamp("us")), pa.array([1], pa.timestamp("ns")), pa.timestamp("ns")),
        (pa.array([datetime.datetime(9999, 1, 1)]), pa.array([1], pa.timestamp("ns")), pa.string()),
        (pa.array([1]), pa.array([0.5]), pa.float64()),
        (pa.array([2**60 + 1]), pa.array([0.5]), pa.string()),
        (pa.array([2**64 - 1], pa.uint64()), pa.array([-1]), pa.string()),
        (pa.array([[2**64 - 1]], pa.list_(pa.uint64())), pa.array([[-1]]), pa.string()),
    ],
)
def test_parts_that_differ_a_little_lose_no_row(desk, one, other, common):
    for name, column in ("a", one), ("b", other):
        pq.write_table(pa.table({"text": ["Gent"], "x": column}), f"{name}.parquet")
    desk.tag("a.parquet", "b.parquet", "-o", "out", "--format", "parquet")
    column = pq.read_table("out/records")["x"]
    assert (len(column), column.null_count, column.type) == (2, 0, common)
