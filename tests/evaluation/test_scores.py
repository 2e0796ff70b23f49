import json
import random

import pytest
from seqeval import metrics, scheme
from sklearn.metrics import f1_score

from spacy_crf.api import score

SCHEMES = {
    "BIO": ("BI", scheme.IOB2),
    "IOE": ("IE", scheme.IOE2),
    "BIOES": ("BIES", scheme.IOBES),
    "BILOU": ("BILU", scheme.BILOU),
}


def measures(scores):
    return scores["precision"], scores["recall"], scores["f1"]


def random_tags(prefixes, seed):
    """Gold and predictions that mostly agree, with every kind of ill-formed sequence."""
    draw = random.Random(seed)
    tags = ["O"] * 3 + [f"{prefix}-{label}" for prefix in prefixes for label in ("PER", "ORG-NL")]
    gold = [draw.choices(tags, k=draw.randint(1, 12)) for _ in range(80)]
    predicted = [[t if draw.random() < 0.8 else draw.choice(tags) for t in row] for row in gold]
    return gold, predicted


def as_sentences(gold, predicted):
    return [(" ".join(a), " ".join(b)) for a, b in zip(gold, predicted, strict=True)]


def assert_like_seqeval(scores, report):
    ours = scores["per_type"] | {"micro avg": scores, "macro avg": scores["macro"]}
    del report["weighted avg"]
    assert ours.keys() == report.keys()
    for name, row in report.items():
        assert measures(ours[name]) == pytest.approx(
            (row["precision"], row["recall"], row["f1-score"])
        )
        assert name == "macro avg" or ours[name]["support"] == row["support"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("name", SCHEMES)
def test_both_modes_equal_seqeval_on_random_tags(columns, name, seed):
    prefixes, strict_scheme = SCHEMES[name]
    gold, predicted = random_tags(prefixes, seed)
    path = columns(*as_sentences(gold, predicted))
    lenient, strict = score(path), score(path, mode="strict")
    assert lenient["schemes"] == {"gold": name, "predicted": name}
    assert lenient["modes"] == strict["modes"]
    assert lenient["modes"]["strict"]["f1"] == strict["f1"] != lenient["f1"]
    options = {"output_dict": True, "zero_division": 0}
    assert_like_seqeval(
        strict,
        metrics.classification_report(
            gold, predicted, mode="strict", scheme=strict_scheme, **options
        ),
    )
    # seqeval's default mode misreads L- and U-.
    gold, predicted = (
        [[tag.replace("L-", "E-").replace("U-", "S-") for tag in row] for row in side]
        for side in (gold, predicted)
    )
    assert_like_seqeval(lenient, metrics.classification_report(gold, predicted, **options))


def test_iob1_is_detected_and_equals_seqeval(columns):
    gold = [["I-PER", "I-PER", "B-PER", "O", "I-LOC", "I-PER"]]
    predicted = [["I-PER", "I-PER", "I-PER", "O", "B-LOC", "I-PER"]]
    path = columns(*as_sentences(gold, predicted))
    scores = score(path)
    assert scores["schemes"]["gold"] == "IOB1"
    assert scores["f1"] == pytest.approx(metrics.f1_score(gold, predicted))
    strict = metrics.f1_score(gold, predicted, mode="strict", scheme=scheme.IOB1)
    assert scores["modes"]["strict"]["f1"] == pytest.approx(strict)
    assert score(path, scheme="bio", mode="strict")["support"] == 1


@pytest.mark.parametrize("seed", range(3))
def test_iob1_equals_seqeval_on_random_well_formed_tags(columns, seed):
    gold, predicted = ([as_iob1(row) for row in side] for side in random_tags("BI", seed))
    scores = score(columns(*as_sentences(gold, predicted)))
    assert scores["schemes"] == {"gold": "IOB1", "predicted": "IOB1"}
    assert scores["modes"]["strict"] == scores["modes"]["conlleval"]
    assert_like_seqeval(scores, metrics.classification_report(gold, predicted, output_dict=True))


def as_iob1(tags):
    pairs = zip(["O", *tags], tags, strict=False)
    return [tag if tag[1:] == before[1:] else tag.replace("B-", "I-") for before, tag in pairs]


def test_token_scores_equal_scikit_learn(columns):
    gold, predicted = random_tags("BI", 0)
    tokens = score(columns(*as_sentences(gold, predicted)))["tokens"]
    assert tokens["accuracy"] == pytest.approx(metrics.accuracy_score(gold, predicted))
    gold, predicted = sum(gold, []), sum(predicted, [])
    labels = list(set(gold) - {"O"})
    assert tokens["f1"] == pytest.approx(f1_score(gold, predicted, labels=labels, average="micro"))
    assert tokens["all_o_accuracy"] == gold.count("O") / len(gold)


def test_columns_in_different_schemes_agree(columns):
    scores = score(columns(("B-PER I-PER O B-LOC", "B-PER E-PER O S-LOC")), mode="strict")
    assert scores["f1"] == scores["tokens"]["accuracy"] == 1


@pytest.mark.parametrize("tags", ["B-PER I-PER L-PER U-LOC", "B-PER M-PER E-PER S-LOC"])
def test_bilou_and_bmes_agree_with_bioes(columns, tags):
    scores = score(columns(("B-PER I-PER E-PER S-LOC", tags)), mode="strict")
    assert scores["f1"] == scores["tokens"]["accuracy"] == 1


SPELLINGS = {
    "IOB1": "I-PER O I-LOC I-LOC",
    "BIO": "B-PER O B-LOC I-LOC",
    "IOE": "E-PER O I-LOC E-LOC",
    "BIOES": "S-PER O B-LOC E-LOC",
    "BILOU": "U-PER O B-LOC L-LOC",
}


@pytest.mark.parametrize("gold", SPELLINGS)
@pytest.mark.parametrize("predicted", SPELLINGS)
def test_perfect_predictions_are_perfect_in_any_scheme(columns, gold, predicted):
    sides = SPELLINGS[gold], SPELLINGS[predicted]
    for files in ([columns((side,)) for side in sides], [columns(*[sides] * 6)]):
        scores = score(*files, mode="strict")
        assert scores["schemes"] == {"gold": gold, "predicted": predicted}
        assert scores["f1"] == scores["tokens"]["accuracy"] == 1


@pytest.mark.parametrize("stray", ["S-LOC", "U-LOC", "E-LOC"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_stray_prefix_costs_one_entity(columns, stray, order):
    path = columns(*[(SPELLINGS["BIO"],) * 2] * 100, ("B-LOC", stray)[::order])
    assert score(path, mode="strict")["f1"] == pytest.approx(400 / 401)


def test_hyphens_in_a_label(columns):
    scores = score(columns(("B-ORG-NL", "B-LOC-NL")))
    assert list(scores["per_type"]) == ["LOC-NL", "ORG-NL"]
    assert scores["f1"] == 0


@pytest.mark.parametrize("apart", [False, True])
def test_entity_opened_by_i(columns, apart):
    sides = "O B-LOC I-LOC", "O I-LOC I-LOC"
    scores = score(*(columns((side,)) for side in sides)) if apart else score(columns(sides))
    assert scores["f1"] == scores["modes"]["conlleval"]["f1"] == 1
    assert scores["modes"]["strict"]["f1"] == 0
    assert any("break the BIO scheme: 1, the first at line 2" in note for note in scores["notes"])


@pytest.mark.parametrize("single", ["U", "S"])
@pytest.mark.parametrize("mode", ["conlleval", "strict"])
def test_adjacent_entities(columns, single, mode):
    scores = score(columns((f"{single}-LOC {single}-LOC", f"{single}-LOC O")), mode=mode)
    assert (scores["precision"], scores["recall"]) == (1, 0.5)


def test_a_false_positive_is_charged_to_its_own_type(columns):
    scores = score(columns(("B-PER I-PER", "B-PER I-PER"), ("O", "B-LOC")))
    assert scores["per_type"]["PER"]["f1"] == 1
    assert scores["per_type"]["LOC"]["predicted"] == scores["false_positives"] == 1


def test_pos_tags_are_not_chunks(columns):
    scores = score(columns(("Art N N V", "Art N Adj V")))
    assert scores["tokens"]["accuracy"] == scores["f1"] == 0.75
    assert list(scores["per_type"]) == ["Adj", "Art", "N", "V"]


def test_an_entity_ends_with_its_sentence(columns):
    assert score(columns(("B-PER", "B-PER"), ("I-PER", "O")))["support"] == 2


def test_unknown_gold_tags_are_not_o(columns):
    scores = score(columns(("B-PER - - O O", "B-PER B-LOC O O B-ORG")))
    assert (scores["precision"], scores["recall"]) == (0.5, 1)
    assert scores["tokens"]["accuracy"] == 2 / 3
    assert any("no gold tag (2 of 5)" in note for note in scores["notes"])


@pytest.mark.parametrize(
    ("sentence", "note"),
    [
        (("O O", "O O"), "has no entities"),
        (("O O", "B-PER O"), "has no entities"),
        (("B-PER O", "O O"), "No entities were predicted"),
        (("- -", "B-PER O"), "no gold tag"),
    ],
)
def test_nothing_to_score_gives_zeros_and_a_note(columns, tmp_path, sentence, note):
    scores = score(columns(sentence), html=tmp_path / "report.html")
    assert measures(scores) == measures(scores["macro"]) == (0, 0, 0)
    assert scores["interval"]["f1"] == [0, 0]
    assert note in " ".join(scores["notes"])
    assert json.loads(json.dumps(scores, allow_nan=False)) == scores


def test_scores_by_length_and_by_seen(columns):
    train = columns(("B-ORG I-ORG O",), words="Den Haag Gent")
    sentence = "B-LOC I-LOC O B-LOC B-PER", "B-LOC I-LOC O B-LOC I-LOC"
    scores = score(columns(sentence, words="Den Haag en Gent Piet"), train=train)
    assert measures(scores["by_length"]["1"]) == (0, 0, 0)
    assert measures(scores["by_length"]["2"]) == (0.5, 1, 2 / 3)
    assert measures(scores["by_seen"]["seen"]) == (1, 1, 1)
    assert scores["by_seen"]["unseen"]["support"] == 2


def test_calibration_and_thresholds(doc):
    gold = doc("a b c d e", (0, 1, "X"), (1, 2, "X"), (3, 4, "X"), (4, 5, "X"))
    guesses = (0, 1, "X", 1.0), (1, 2, "X", 0.3), (2, 3, "X", 0.9), (3, 4, "X", 0.35), (4, 5, "X")
    scores = score([gold], [doc("a b c d e", *guesses)])
    assert [row["count"] for row in scores["calibration"]["bins"]] == [0, 0, 0, 2] + [0] * 5 + [2]
    assert scores["calibration"]["ece"] == pytest.approx((0.45 + 0.675) / 2)
    by_threshold = {row["threshold"]: measures(row)[:2] for row in scores["thresholds"]}
    assert by_threshold[0] == (0.8, 1)
    assert by_threshold[0.9] == (2 / 3, 0.5)
    assert by_threshold[0.95] == (1, 0.5)
    assert "calibration" not in score([gold], [gold])
