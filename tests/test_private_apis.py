"""The private names of other libraries that we rely on, since nothing public does their job."""

import inspect
from importlib.util import find_spec

import torch

from support import require


def test_spacy_parses_overrides(monkeypatch):
    from spacy.cli._util import parse_config_overrides

    monkeypatch.setenv("SPACY_CONFIG_OVERRIDES", "--system.seed 3")
    found = parse_config_overrides(["--paths.train", "a b.spacy", "--a.rate=0.5", "--a.flag"])
    assert found == {"paths.train": "a b.spacy", "a.rate": 0.5, "a.flag": True, "system.seed": 3}


def test_onednn_multiplies_dense_tensors():
    require(torch.backends.mkldnn.is_available(), "a torch with oneDNN")
    inputs, weight = torch.arange(24.0).reshape(4, 6), torch.arange(18.0).reshape(3, 6)
    product = torch.ops.mkldnn._linear_pointwise(inputs, weight, None, "none", [], "")
    assert torch.equal(product, inputs @ weight.T)


def test_ray_still_goes_through_the_two_names_that_are_patched():
    """Read from its source: a Ray that ignored the patches would contact other hosts."""
    require(find_spec("ray"), "the ray extra")
    from ray._private import ray_constants, services
    from ray._private.node import Node

    assert "self.start_api_server(" in inspect.getsource(Node.start_head_processes)
    assert ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR == "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"
    assert "ray_constants.ENABLE_RAY_CLUSTER" in inspect.getsource(services.get_node_ip_address)
