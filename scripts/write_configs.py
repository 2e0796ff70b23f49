"""Write configs/*.cfg from the library's recipes. A test fails until this follows a change."""

from pathlib import Path

import spacy
from thinc.api import Config

from spacy_crf.layers.kinds import DEFAULT_ENCODER
from spacy_crf.training import recipes

_HEADING = "# scripts/write_configs.py writes this file. To try other settings, edit a copy.\n\n"
_ABBREVIATIONS = {
    "nl": "bijv blz bv ca cie dhr dr drs enz etc fr gem inc ing ir jr ltd mevr mgr mr mrs mw nr "
    "prof resp sr st tel vs zgn",
    "es": "aprox art av avda cía dña dr dra ee.uu etc gral ing lic núm pág prof sr sra sres srta "
    "sta sto ud uds",
}


def _fast(lang: str) -> Config:
    config = recipes.new_config(spacy.blank(lang))
    config["nlp"]["tokenizer"] = {"@tokenizers": "spacy_crf.Tokenizer.v2", "markup": True}
    if lang in _ABBREVIATIONS:
        config["nlp"]["tokenizer"]["abbreviations"] = _ABBREVIATIONS[lang].split()
    return config


def _with_table(config: Config) -> Config:
    """Beside word vectors, a narrow one serves. Without its download, the rest trains as it is."""
    table = {"@architectures": "spacy_crf.TableEncoder.v1", "name": DEFAULT_ENCODER}
    config["components"]["crf_ner"]["model"]["tok2vec"].update(
        table, table_width=128, optional=True
    )
    return config


def _for_parts_of_speech(config: Config) -> Config:
    model = config["components"].pop("crf_ner")["model"]
    del model["tok2vec"]["attention"]
    encoder = {"@architectures": "spacy_crf.BiLSTMEncoder.v1", "ignore": []}
    model["tok2vec"].update(encoder, char_filters=128, char_kernel=3)
    tagger = {"factory": "crf_tagger", "attribute": "tag", "overwrite": False, "model": model}
    config["components"]["crf_tagger"] = tagger
    config["nlp"]["pipeline"][-1] = "crf_tagger"
    casing = {"@augmenters": "spacy_crf.Casing.v1", "lower": 0.15, "upper": 0.05}
    config["training"]["batcher"]["augmenter"] = casing
    config["initialize"]["after_init"]["epochs"] = 14
    return config


def files() -> dict[Path, str]:
    configs = {
        "nl_ner": _with_table(_fast("nl")),
        "es_ner": _with_table(_fast("es")),
        "da_spans": recipes.nested(_fast("da")),
        "nl_ner_trf": recipes.fine_tuned(_fast("nl"), "FacebookAI/xlm-roberta-base"),
        "nl_ner_distilled": recipes.student(_fast("nl")),
        "nl_pos": _for_parts_of_speech(_fast("nl")),
    }
    folder = Path(__file__).parents[1] / "configs"
    return {
        folder / f"{name}.cfg": _HEADING + recipes.as_text(config)
        for name, config in configs.items()
    }


if __name__ == "__main__":
    for path, text in files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
