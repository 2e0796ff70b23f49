"""Every format of annotated data. A new one is a module beside this one, and a row here."""

from dataclasses import replace
from functools import partial
from itertools import chain

from ...choices import Target
from .. import json_records, sheets
from ..text import ending_of
from . import (
    angle_marks,
    bracket_marks,
    brat,
    cluener,
    columns,
    conllu,
    dataturks,
    docbin,
    gliner,
    inception,
    json_spans,
    label_studio,
    pubtator,
    rasa,
    token_lists,
    webanno,
    xlsx,
)
from .base import File, Format, Intake, Items, Writer


def format_of(file: File) -> Format:
    """By its ending, or else by what it holds."""
    for each in FORMATS:
        if ending_of(file.path) in each.endings:
            if each.as_text is None:
                return each
            file.unpack = each.as_text
    return next(each for each in FORMATS if each.fits_file(file))


def read_records(records: json_records.Records, intake: Intake) -> Items:
    """The first one tells the format of all."""
    if (first := next(records := iter(records), None)) is None:
        return []
    read = next(
        f.read_records for f in FORMATS if f.read_records and f.fits_record(first[1], intake)
    )
    return read(chain([first], records), intake)


def _read_json(file: File, intake: Intake) -> Items:
    records = json_records.read_records(file.take_text(), file.path)
    return read_records(records, replace(intake, features=token_lists.features_beside(file.path)))


def _read_parquet(file: File, intake: Intake) -> Items:
    rows, features = token_lists.read_parquet(file.path)
    features = features or token_lists.features_beside(file.path)
    return read_records(rows, replace(intake, features=features))


# The first row that fits is taken. Any file fits `conll`, and any record `prodigy`: they go last.
FORMATS = (
    Format(
        Target.docbin,
        docbin.read_file,
        endings=(".spacy",),
        writer=Writer(
            contents=lambda docs, path, notes: docbin.docbin_bytes(docs),
            ending=".spacy",
            check_name=docbin.check_name,
            keeps_parts_of_speech=True,
        ),
    ),
    Format(
        Target.brat,
        brat.read_file,
        endings=(".ann",),
        companions=lambda path: [brat.text_of(path)],
        writer=Writer(folder=brat.write_brat, kept_fields={"id"}),
    ),
    Format("parquet", _read_parquet, endings=(".parquet",), companions=token_lists.info_beside),
    Format("xlsx", endings=sheets.ENDINGS, rare_endings=sheets.ENDINGS, as_text=xlsx.as_text),
    Format(
        "json",
        _read_json,
        endings=(".json", ".jsonl", ".ndjson"),
        fits_file=lambda file: json_records.looks_like_json(file.text),
        companions=token_lists.info_beside,
    ),
    Format(
        "webanno",
        webanno.read_file,
        usual_endings=(".tsv",),
        fits_file=lambda file: webanno.is_webanno(file.text),
        companions=inception.states_beside,
    ),
    Format("conllu", conllu.read_file, usual_endings=(".conllu",), fits_file=conllu.fits_file),
    Format(
        "pubtator", pubtator.read_file, rare_endings=(".pubtator",), fits_file=pubtator.fits_file
    ),
    Format("rasa", rasa.read_file, rare_endings=(".yml", ".yaml", ".md"), fits_file=rasa.fits_file),
    Format(
        "angle marks",
        angle_marks.read_file,
        rare_endings=(".xml", ".sgml", ".name"),
        fits_file=angle_marks.fits_file,
    ),
    Format("bracket marks", bracket_marks.read_file, fits_file=bracket_marks.fits_file),
    Format("dataturks", read_records=dataturks.read_records, fits_record=dataturks.fits_record),
    Format("cluener", read_records=cluener.read_records, fits_record=cluener.fits_record),
    Format("gliner", read_records=gliner.read_records, fits_record=gliner.fits_record),
    Format(
        Target.label_studio,
        read_records=label_studio.read_records,
        fits_record=label_studio.fits_record,
        writer=Writer(
            records=label_studio.label_studio_tasks,
            predictions=partial(label_studio.label_studio_tasks, kind="predictions"),
            is_array=True,
        ),
    ),
    Format(
        Target.huggingface,
        read_records=token_lists.read_records,
        fits_record=lambda first, _: token_lists.is_row(first) and not json_spans.has_spans(first),
        writer=Writer(
            records=token_lists.token_rows, ending=".parquet", keeps_inner_entities=False
        ),
    ),
    Format(
        Target.doccano,  # read as `prodigy` is
        writer=Writer(
            records=json_spans.doccano_records,
            predictions=partial(json_spans.doccano_records, are_predictions=True),
            is_array=False,
            note_on_overlaps=json_spans.OVERLAPS_IN_DOCCANO,
        ),
    ),
    Format(
        Target.prodigy,
        read_records=json_spans.read_records,
        fits_record=lambda first, intake: True,
        writer=Writer(
            records=json_spans.prodigy_records,
            predictions=partial(json_spans.prodigy_records, is_answered=False),
        ),
    ),
    Format(
        Target.conll,
        columns.read_file,
        usual_endings=(".conll", ".iob", ".bio", ".biluo", ".bmes", ".csv", ".tsv", ".txt"),
        fits_file=lambda file: True,
        writer=Writer(
            contents=lambda *given: map(str.encode, columns.conll_lines(*given)),
            ending=".conll",
            keeps_inner_entities=False,
            kept_fields=set(),
        ),
    ),
)
WRITERS = {Target(each.name): each.writer for each in FORMATS if each.writer}
