import torch


def dropout(values: torch.Tensor, rate: float) -> torch.Tensor:
    """Dropout with the rate rounded to 256ths.

    It draws one random byte for each value. torch's own takes several times as long on a CPU.
    """
    dropped = min(round(rate * 256), 255)
    if not dropped:
        return values
    count = values.numel()
    draws = torch.empty(count // 8 + 1, dtype=torch.int64, device=values.device)
    noise = draws.random_(-(2**63), None).view(torch.uint8)[:count].view(values.shape)
    return values * noise.to(values.dtype).ge_(dropped).mul_(256 / (256 - dropped))
