"""The three parts of the accurate model's recipe, each against a plain statement of it."""

import itertools

import numpy as np
import pytest
import spacy
import torch

from models import examples_of
from spacy_crf.crf.losses import crf_loss
from spacy_crf.crf.packing import Packing
from spacy_crf.crf.schemes import Scheme
from spacy_crf.crf.scores import ChainScores
from spacy_crf.layers.adversary import adversaries_in
from spacy_crf.nn.kinship import Kinship


@pytest.mark.parametrize("seed", range(5))
def test_the_margin_is_a_head_start_for_each_wrong_tag(seed):
    random = np.random.default_rng(seed)
    scores = ChainScores(*(random.normal(size=shape) for shape in [(4, 3), (3, 3), 3, 3]))
    permitted = (random.random((4, 3)) < 0.3) | np.eye(3, dtype=bool)[random.integers(3, size=4)]
    emissions, moves, start, end = tensors = [torch.tensor(s, requires_grad=True) for s in scores]
    rivals, right = [], []
    for path in map(list, itertools.product(range(3), repeat=4)):
        score = emissions[range(4), path].sum() + moves[path[:-1], path[1:]].sum()
        score = score + start[path[0]] + end[path[-1]]
        rivals.append(score + 2 * (n_wrong := int((~permitted[range(4), path]).sum())))
        right += [] if n_wrong else [score]
    expected = torch.stack(rivals).logsumexp(0) - torch.stack(right).logsumexp(0)
    expected.backward()
    loss, gradient = crf_loss(scores, permitted, Packing(np.array([4])), margin=2)
    assert loss == pytest.approx(expected.item())
    assert all(np.allclose(g, t.grad, atol=1e-6) for g, t in zip(gradient, tensors, strict=True))


def test_related_tags_learn_as_if_they_had_shared_rows():
    torch.manual_seed(0)
    groups = Scheme("BIOES", 2).groups()
    assert groups.shape == (9, 3 + 5) and set(groups.sum(axis=1)) == {2}
    folded, plain, shared = torch.nn.Linear(4, 9), torch.nn.Linear(4, 9), torch.nn.Linear(4, 8)
    plain.load_state_dict(folded.state_dict())
    for weight in shared.parameters():
        torch.nn.init.zeros_(weight)
    kinship, own = Kinship(folded, groups), torch.optim.Adam(folded.parameters(), 0.1)
    whole = torch.optim.Adam([*plain.parameters(), *shared.parameters()], 0.1)
    for inputs in torch.randn(5, 6, 4):
        outputs = folded(inputs), plain(inputs) + shared(inputs) @ torch.tensor(groups).float().T
        assert torch.allclose(*outputs, atol=1e-4)
        for output, optimizer in zip(outputs, (own, whole), strict=True):
            optimizer.zero_grad()
            output.square().sum().backward()
            optimizer.step()
        kinship.step({"lr": 0.1})


def test_the_adversary_raises_the_loss_and_leaves_nothing_behind(accurate_folder):
    nlp = spacy.load(accurate_folder / "model")
    pipe, examples = nlp.get_pipe("crf_ner"), examples_of(nlp)

    def loss():
        scores, backprop = pipe.model.begin_update([example.predicted for example in examples])
        value, gradient = pipe.get_loss(examples, scores)
        backprop(gradient)
        return value

    pipe.model.attrs["dropout_rate"] = pipe.model.layers[0].attrs["dropout_rate"] = 0.0
    pipe.model.layers[0].attrs["settings"]["adversary"] = 0.0625
    with adversaries_in(pipe.model):
        clean, nudged = loss(), loss()
    assert nudged > clean * 1.05 and loss() == pytest.approx(clean)
