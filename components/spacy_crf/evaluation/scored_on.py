"""What the scores on a model's card are of."""

CHOSEN_ON_DEV = "the dev set, which also chose the epoch, so new text may score lower"
ON_DEV = "the dev set, which the model was neither trained nor chosen on"
CROSS_VALIDATED = (
    "the training data by cross-validation. Each fold's model saw only a part of it, so this one "
    "is likely to score a little higher"
)
ON_RANDOM_PASSAGES = "passages that were drawn at random from the text, and never trained on"
NOT_SCORED = "nothing"
NO_F1 = "There is no F1 to report, as there is too little annotated data to score the model on."
NOT_CALIBRATED = (
    "Its confidence is not calibrated, which needs annotated data, so it is no probability."
)
