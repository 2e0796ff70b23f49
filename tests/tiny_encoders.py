"""Tiny untrained Hugging Face encoders, with tokenizers made from the sample."""

import tokenizers
import torch
import transformers

from models import FACTS, SAMPLE

POSITIONS = 42
KINDS = ["wordpiece", "sentencepiece", "bytes"]


def _tokenizer(kind):
    """Whole common words, and single letters for the rest. No Greek."""
    rows = (SAMPLE / "train.conll").read_text(encoding="utf-8").splitlines()
    words = {row.split()[0] for row in rows[:300] if row} | {"woont", "in", "bij", "Zwolle"}
    words, letters = sorted(words), sorted(set("".join(rows + FACTS)) - {" "})
    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    if kind == "wordpiece":
        pieces = dict.fromkeys([*specials, *words, *letters, *(f"##{c}" for c in letters)])
        vocab = {piece: number for number, piece in enumerate(pieces)}
        tokenizer = tokenizers.Tokenizer(tokenizers.models.WordPiece(vocab, unk_token="<unk>"))
        tokenizer.normalizer = tokenizers.normalizers.BertNormalizer(lowercase=False)
        tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    elif kind == "sentencepiece":
        pieces = [*specials, "▁", *(f"▁{word}" for word in words), *letters]
        model = tokenizers.models.Unigram([(piece, -1.0) for piece in pieces], unk_id=3)
        tokenizer = tokenizers.Tokenizer(model)
        tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    else:
        tokenizer = tokenizers.ByteLevelBPETokenizer()
        tokenizer.train_from_iterator([" ".join(words)], 500, 1, False, specials)
        tokenizer = tokenizers.Tokenizer.from_str(tokenizer.to_str())
    tokenizer.post_processor = tokenizers.processors.TemplateProcessing(
        single="<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    names = "cls_token", "pad_token", "sep_token", "unk_token"
    return transformers.TokenizersBackend(
        tokenizer_object=tokenizer, **dict(zip(names, specials, strict=True))
    )


def write_encoder(kind, folder, architecture=None, **settings):
    tokenizer = _tokenizer(kind)
    settings = {"num_hidden_layers": 1, "initializer_range": 0.2} | settings
    config = transformers.AutoConfig.for_model(
        architecture
        or {"wordpiece": "bert", "sentencepiece": "xlm-roberta", "bytes": "roberta"}[kind],
        vocab_size=len(tokenizer),
        hidden_size=32,
        **{"hidden_dim" if architecture == "distilbert" else "intermediate_size": 32},
        num_attention_heads=2,
        max_position_embeddings=POSITIONS,
        pad_token_id=1,
        **settings,
    )
    torch.manual_seed(0)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def encoder_config(folder, **settings):
    architecture = {"@architectures": "spacy_crf.TransformerEncoder.v2", "name": str(folder)}
    return architecture | {"learn_rate_scale": 0.5, "bf16": False} | settings
