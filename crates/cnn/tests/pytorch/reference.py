"""Writes reference.json: PyTorch's first gradients and twelve losses of a small network."""

import json
import math
from pathlib import Path

import torch
from torch.nn import functional as f

SHAPES = [(2, 1, 3, 3), (2,), (2,), (3, 2, 3, 3), (3,), (3,), (4, 3, 3, 3), (4,), (4,)]
SHAPES += [(16, 6), (6,), (6, 4), (4,), (4, 3), (3,)]


def wave(shape: tuple[int, ...], phase: int) -> torch.Tensor:
    at = torch.arange(math.prod(shape), dtype=torch.float64)
    return (0.5 * torch.sin(0.37 * at**2 + phase)).float().double().reshape(shape)


arrays = [
    wave(shape, number + 1).requires_grad_() for number, shape in enumerate(SHAPES)
]
adam = torch.optim.Adam(arrays)
losses, gradients = [], []
for step in range(1, 13):
    values = wave((4, 1, 9, 10), 0)
    for layer in range(3):
        kernel, scale, shift = arrays[3 * layer : 3 * layer + 3]
        values = f.max_pool2d(
            f.conv2d(values, kernel, padding=1), 2 if layer < 2 else 1
        )
        values = f.relu(f.batch_norm(values, None, None, scale, shift, training=True))
    values = values.flatten(1)
    for layer in range(3):
        values = values @ arrays[9 + 2 * layer] + arrays[10 + 2 * layer]
        values = f.leaky_relu(values, 0.1) if layer < 2 else values
    loss = f.cross_entropy(values, torch.tensor([0, 1, 2, 1]))
    adam.zero_grad()
    loss.backward()
    if step == 1:
        gradients = [
            [float(f"{g:.7g}") for g in array.grad.flatten()] for array in arrays
        ]
    losses.append(round(loss.item(), 7))
    adam.param_groups[0]["lr"] = 0.05 * step / 20
    adam.step()
Path(__file__).with_suffix(".json").write_text(
    json.dumps({"losses": losses, "gradients": gradients}) + "\n"
)
