import pytest

from spacy_crf.text.scripts import has_unspaced


@pytest.mark.parametrize(
    "letters", ["南京々𠮷", "ひらがな", "コーヒー・ｺｰﾋﾞｰ", "ใจดี๕", "ລາວ", "ខ្មែរ"]
)
def test_each_letter_and_sign_of_a_script_without_spaces_is_known(letters):
    assert all(map(has_unspaced, letters))


def test_other_scripts_and_punctuation_are_not():
    assert not has_unspaced("Zoë e\u0323\u0305 l·l 12 부산 القاهرة दिल्ली “。，” 😀")
