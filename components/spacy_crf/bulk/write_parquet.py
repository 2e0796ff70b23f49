"""Writes Parquet. All parts share one schema, or readers would drop or refuse columns."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..choices import InputFormat
from ..errors import InputError
from .chunks import read_chunks
from .formats import Rows, plain, to_json
from .read_parquet import read_schema, to_python
from .records import ENTITIES, ID, TEXT, ReadOptions, output_names
from .sources import TextSource

_MAX_COLUMNS = 2_000
_PLAIN = InputFormat.text, InputFormat.lines, InputFormat.docx, InputFormat.pdf
_STRING = pa.string()
_ENTITY = pa.struct(
    [
        ("start", pa.int64()),
        ("end", pa.int64()),
        ("label", _STRING),
        ("text", _STRING),
        ("confidence", pa.float64()),
    ]
)
_SCALARS = {bool: pa.bool_(), int: pa.int64(), float: pa.float64(), type(None): pa.null()}


def find_schema(sources: Sequence[TextSource], options: ReadOptions) -> pa.Schema:
    """Read each Parquet source's footer, and every record of JSONL and CSV."""
    types: dict[str, set[pa.DataType]] = defaultdict(set, {ID: set()})
    exact = set()  # columns with an integer that a float would round
    for source in sources:
        is_plain = source.format in _PLAIN
        types[TEXT if is_plain else options.text_field].update([_STRING] if is_plain else [])
        if source.format is InputFormat.parquet:
            with suppress(OSError, ValueError), source.open() as raw:  # or it will be rejected
                schema = read_schema(source.unpack(raw), options)
                for field in schema:
                    types[field.name].add(field.type)
                if ID not in schema.names:
                    types[ID].add(_STRING)
        elif is_plain:
            types[ID].add(_STRING)
        else:
            for chunk in read_chunks([source], options):
                for name, value in (pair for r in chunk.records for pair in r.fields.items()):
                    kind = _SCALARS.get(type(value), _STRING)
                    if type(value) is int and abs(value) > 2**53:
                        exact.add(name)
                        kind = kind if abs(value) < 2**63 else _STRING
                    types[name].add(kind)
                _check_width(types, source)
        _check_width(types, source)
    common = {name: _common_type(kinds, name in exact) for name, kinds in types.items()}
    for source in sources:
        if source.format is InputFormat.parquet:
            common |= dict.fromkeys(_misfits(source, options, common), _STRING)
    found = _ENTITY if options.writes == ENTITIES else pa.struct(list(_ENTITY)[:3])
    return pa.schema([*common.items(), (options.writes, pa.list_(found))])


def _check_width(types: dict, source: TextSource) -> None:
    if len(types) > _MAX_COLUMNS:
        raise InputError(f"over {_MAX_COLUMNS:,} distinct fields; use --format jsonl", source.name)


def _common_type(kinds: set[pa.DataType], exact: bool) -> pa.DataType:
    kinds = kinds - {pa.null()}
    if len(kinds) == 1:
        return kinds.pop()
    # Sorted, because the order of a merged struct's fields must not differ between runs.
    schemas = [pa.schema([("column", kind)]) for kind in sorted(kinds, key=str)]
    try:
        common = pa.unify_schemas(schemas, promote_options="permissive").field(0).type
    except (TypeError, ValueError):
        return _STRING
    return _STRING if exact and pa.types.is_floating(common) else common


def _misfits(source: TextSource, options: ReadOptions, common: dict[str, pa.DataType]) -> set[str]:
    """Columns with a value beyond the common type, as the year 9999 is for nanoseconds."""
    found = set()
    with suppress(OSError, ValueError), source.open() as raw:
        file = pq.ParquetFile(source.unpack(raw))
        fields = file.schema_arrow
        for field, name in zip(fields, output_names(fields.names, options), strict=True):
            if field.type != common[name] != _STRING:
                try:
                    for batch in file.iter_batches(columns=[field.name], use_threads=False):
                        batch[0].cast(common[name])
                except pa.ArrowException:
                    found.add(name)
    return found


def with_values(rows: Rows, changed: list[dict[str, Any]]) -> Rows:
    """The schema has fixed the names of the fields, so each value goes by its place."""
    olds = rows.fields()
    news = [
        dict(zip(old, new.values(), strict=True)) for old, new in zip(olds, changed, strict=True)
    ]
    records = [r._replace(fields=new) for r, new in zip(rows.records, news, strict=True)]
    if (columns := rows.columns) is None:
        return Rows(records, None)
    for at, field in enumerate(columns.schema):
        # Not every type survives a trip through Python, so one that is the same takes none.
        before, after = ([each[field.name] for each in side] for side in (olds, news))
        # A dictionary also holds the values of rows that are not here.
        if repr(before) != repr(after) or "dictionary" in str(field.type):
            values = list(map(_with_keys_of, before, after))
            columns = columns.set_column(at, field, pa.array(values, field.type))
    return Rows(records, columns)


def _with_keys_of(old: Any, new: Any) -> Any:
    if isinstance(old, dict):
        return dict(zip(old, map(_with_keys_of, old.values(), new.values()), strict=True))
    return type(old)(map(_with_keys_of, old, new)) if isinstance(old, list | tuple) else new


def to_parquet(
    rows: Rows, entities: Iterable[list[dict]], schema: pa.Schema, names: Sequence[str] = ()
) -> bytes:
    """`names` replace those of the schema."""
    arrays = []
    for field in schema:
        if field.name == schema.names[-1]:
            arrays.append(pa.array(list(entities), field.type))
        elif rows.columns is not None and field.name in rows.columns.schema.names:
            column = rows.columns[field.name]
            if column.type != field.type and field.type == _STRING:
                column = _array(to_python(column), _STRING)
            arrays.append(column.cast(field.type))
        else:
            values = [record.fields.get(field.name) for record in rows.records]
            arrays.append(_array(values, field.type))
    sink = pa.BufferOutputStream()
    pq.write_table(
        pa.Table.from_arrays(arrays, schema=schema).rename_columns(list(names or schema.names)),
        sink,
    )
    return sink.getvalue().to_pybytes()


def _array(values: list[Any], kind: pa.DataType) -> pa.Array:
    if all(value is None for value in values):
        return pa.nulls(len(values), kind)
    if kind in (_STRING, pa.large_string(), pa.binary(), pa.large_binary()):
        values = [plain(value) for value in values]
        values = [v if v is None or isinstance(v, str) else to_json(v) for v in values]
    return pa.array(values, kind)
