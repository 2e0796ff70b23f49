# Universal Dependencies' parts of speech, and the three more that `token.pos_` takes.
_UNIVERSAL = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"
UNIVERSAL_TAGS = frozenset([*_UNIVERSAL.split(), "CONJ", "EOL", "SPACE"])
