"""Spans that start or end inside a word: which are meant, and which are slips."""

import re

import pytest

from spacy_crf import api
from spacy_crf.errors import InputError

NAMES = "Gent", "Leuven", "Brugge", "Utrecht", "Breda"
PLAIN = [f"Naar [{name}] ." for name in NAMES] * 6


def record(marked):
    spans = [[m.start() - 2 * n, m.end() - 2 * n - 2, "X"] for n, m in enumerate(names_in(marked))]
    return {"text": re.sub(r"[][]", "", marked), "label": spans}


def names_in(marked):
    return re.finditer(r"\[(.*?)\]", marked)


def read(lines, **options):
    return [[e.text for e in doc.ents] for doc in api.convert(list(map(record, lines)), **options)]


def assert_exact(lines, **options):
    assert read(lines, **options) == [[m[1] for m in names_in(line)] for line in lines]


@pytest.mark.parametrize(
    "marked",
    [
        "Take [2x][50mg] daily",
        "de [PSV]fans en anti[Ajax]",
        "[부산]에 갔다",
        "[林小岚]在[南京]工作。",
        "[トヨタ]グループは[札幌]に",
        "[มะลิ ใจดี]อยู่ที่[เชียงใหม่]",
    ],
)
def test_an_edge_where_the_writing_allows_one_is_kept_however_rare(marked):
    assert_exact([*PLAIN, marked])


@pytest.mark.parametrize("marked", ["de [Ajax]fans", "زار و[بغداد]", "[राम]ने कहा"])
def test_an_edge_between_letters_is_kept_unless_it_is_rare(marked):
    assert_exact([marked])
    with pytest.raises(InputError, match="(?s)item 31: .*misses the token.*pass --bad-spans keep"):
        read([*PLAIN, marked])
    assert_exact([*PLAIN, marked], bad_spans="keep")


def test_a_rare_edge_is_kept_if_its_ending_recurs_or_its_name_also_stands_alone():
    assert_exact([*PLAIN * 4, "[Anke]s boek", "[Bram]s boek", "[Piet]s boek", "[Breda]fans"])
    assert_exact([*PLAIN, "[Anke]s boek", "[Bram]s boek"])
    with pytest.raises(InputError, match="misses the token"):
        read([*PLAIN * 4, "[Anke]s boek", "[Bram]s boek"])


def test_a_slip_among_edges_with_a_pattern_is_the_one_that_is_reported(caplog):
    lines = [f"Naar [{name}burg]ko ." for name in NAMES] * 6
    assert read([*lines, "Naar [Amster]dam ."], bad_spans="widen")[-2:] == [
        ["Bredaburg"],
        ["Amsterdam"],
    ]
    assert caplog.text.count("misses the token") == 1


@pytest.mark.parametrize(
    "lines",
    [
        ["Naar [Gen]t ."],
        ["Naar G[ent] ."],
        ["Dag [Jose]\u0301 ."],
        [f"Naar [{start}eu]{end} ." for start in "BDL" for end in "ntkm"],
    ],
)
def test_a_letter_too_few_is_a_slip(lines):
    with pytest.raises(InputError, match=f"(?s)(misses the token.*){{{len(lines)}}}"):
        read(lines)


CITIES = "Gent Utrecht Delft Leiden Leuven Antwerpen Breda Gouda Ankara Zwolle Brugge Enschede"


@pytest.mark.parametrize("damaged", [12, 40, 144])
@pytest.mark.parametrize("shifts", [(0, -1), (3, 3), (-2, -2), (1, 0)])
def test_offsets_that_are_off_are_reported_however_many_share_a_letter(damaged, shifts):
    records = [record(f"Naar [{name}] met vrienden") for name in CITIES.split() * 12]
    for span in (each["label"][0] for each in records[:damaged]):
        span[:2] = span[0] + shifts[0], span[1] + shifts[1]
    docs = api.convert(records, bad_spans="unknown")
    assert [ent.text for doc in docs for ent in doc.ents] == (CITIES.split() * 12)[damaged:]


@pytest.mark.parametrize(
    "names", ["[بغدا]د [دمش]ق [تون]س [بيرو]ت [عما]ن", "[पटन]ा [गोव]ा [मथुर]ा", "[ชลบุร]ี [ราชบุร]ี"]
)
def test_a_letter_or_a_sign_too_few_is_a_slip_without_capitals_too(names):
    assert not any(read(names.split(), bad_spans="unknown"))


def test_edges_that_are_taken_as_meant_are_counted(caplog):
    assert_exact(["[부산]에 갔다", "[서울]로 갔다", "[林小岚]在"])
    assert "2 span edge(s) are taken to lie inside a word, as 부산|에" in caplog.text


def test_marks_of_direction_are_no_part_of_a_span():
    assert read(["في [\u200fبغداد\u200f]، اليوم", "to \u202b[תל אביב]\u202c."]) == [
        ["بغداد"],
        ["תל אביב"],
    ]
