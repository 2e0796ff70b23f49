import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from seqeval.metrics.sequence_labeling import get_entities

from spacy_crf.data.tags import tags_to_spans
from spacy_crf.errors import InputError


@pytest.mark.parametrize(
    "tags",
    [
        "I-PER I-PER B-PER O I-ORG-NL I-ORG-NL I-ORG-NL",
        "B-PER I-PER B-PER O B-ORG-NL I-ORG-NL I-ORG-NL",
        "B-PER E-PER S-PER O B-ORG-NL I-ORG-NL E-ORG-NL",
        "B-PER L-PER U-PER - B-ORG-NL I-ORG-NL L-ORG-NL",
        "B-PER E-PER S-PER O B-ORG-NL M-ORG-NL E-ORG-NL",
        "b-PER i-PER b-PER o b-ORG-NL i-ORG-NL i-ORG-NL",
    ],
)
def test_every_scheme_gives_the_same_entities(tags):
    assert tags_to_spans(tags.split()) == [(0, 2, "PER"), (2, 3, "PER"), (4, 7, "ORG-NL")]


@pytest.mark.parametrize("tag", ["U-LOC", "S-LOC", "B-LOC"])
def test_adjacent_entities_stay_apart(tag):
    assert tags_to_spans([tag, tag]) == [(0, 1, "LOC"), (1, 2, "LOC")]


def test_an_entity_does_not_run_across_an_unknown_tag():
    assert tags_to_spans(["B-X", "?", "I-X"]) == [(0, 1, "X"), (2, 3, "X")]


@pytest.mark.parametrize("tag", ["STAD", "B-", "B", "X-PER", "0", "", "-PER", "BI-PER", "O-PER"])
def test_other_tags_are_refused(tag):
    with pytest.raises(InputError, match="is not a tag"):
        tags_to_spans([tag])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(["O", *(f"{p}-{label}" for p in "BIES" for label in "XY")])))
def test_any_sequence_reads_as_seqeval_reads_it(tags):
    assert tags_to_spans(tags) == [(a, b + 1, label) for label, a, b in get_entities(tags)]
