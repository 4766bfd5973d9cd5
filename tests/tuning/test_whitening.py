import pytest
import torch

from culturestat.models.loading import load_model
from culturestat.models.options import LocalOptions
from culturestat.models.tuning import whitening
from culturestat.models.tuning.lora import add_lora
from culturestat.models.tuning.options import Recipe


def test_the_steps_are_those_of_plain_muon_on_whitened_inputs():
    torch.manual_seed(0)
    inputs, goals, start = torch.randn(20, 6), torch.randn(20, 3), torch.randn(3, 6)
    whitener = torch.diag(torch.tensor([8, 4, 2, 1, 0.5, 0.25]))
    plain, ours = torch.nn.Parameter(start.clone()), torch.nn.Parameter(start @ whitener)
    optimizers = [
        torch.optim.Muon([plain], 0.05, weight_decay=0.2, momentum=0.8, adjust_lr_fn="match_rms_adamw"),
        whitening.WhitenedMuon([{"params": [ours], "weight_decay": 0.1}], 0.1, {ours: whitener}),
    ]
    for _ in range(5):
        for optimizer, seen, weight in zip(
            optimizers, (inputs @ whitener, inputs), (plain, ours), strict=True
        ):
            optimizer.zero_grad()
            (seen @ weight.T - goals).square().mean().backward()
            optimizer.step()
    assert (plain - start).abs().max() > 0.03
    torch.testing.assert_close(ours, plain @ whitener, atol=2e-3, rtol=0)


@pytest.fixture
def adapted(llama):
    base = load_model(str(llama), LocalOptions(device="cpu")).model
    return add_lora(base, Recipe(target_modules=("all-linear",), top_layers=1), 0)


def test_whitened_inputs_vary_alike_in_every_direction(adapted, monkeypatch):
    monkeypatch.setattr(whitening, "_OTHER_TOKENS", 0)
    monkeypatch.setattr(whitening, "_RIDGE", 1e-6)
    tokens = torch.randint(5, 200, (40, 30), generator=torch.Generator().manual_seed(0))
    layer, seen = adapted.get_decoder().layers[-1].mlp.up_proj.lora_A["default"], []
    layer.register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0][:, -20:].flatten(0, 1)))
    before = adapted(input_ids=tokens).logits
    whiteners = whitening.whiten_inputs(adapted, [{"input_ids": tokens, "logits_to_keep": 20}])
    white = seen[0] @ whiteners[layer.weight]
    torch.testing.assert_close(white.T @ white / len(white), torch.eye(white.shape[1]), atol=0.01, rtol=0)
    assert len(whiteners) == 7 and adapted(input_ids=tokens).logits.equal(before)


def test_layers_whose_matrices_would_not_fit_take_plain_steps(adapted, monkeypatch):
    monkeypatch.setattr(whitening, "_MOST_BYTES", 4 * adapted.config.hidden_size**2)
    assert len(whitening.whiten_inputs(adapted, [{"input_ids": torch.tensor([[5, 6, 7]])}])) == 1
