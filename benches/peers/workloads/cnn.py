"""A training step and a prediction of the spectrogram network."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import nn

from harness import Answers, Case, Draw, Workload

SIDE = 128


def network(dropout: float) -> Any:
    """Our network, with its layers under our names."""
    layers: OrderedDict[str, Any] = OrderedDict()
    for number, (inputs, outputs) in enumerate([(1, 16), (16, 32), (32, 64)], 1):
        layers[f"conv{number}"] = nn.Conv2d(inputs, outputs, 3, padding=1, bias=False)
        if number < 3:
            layers[f"pool{number}"] = nn.MaxPool2d(2)
        layers[f"norm{number}"] = nn.BatchNorm2d(outputs)
        layers[f"relu{number}"] = nn.ReLU(inplace=True)
    layers.update(flat=nn.Flatten(), dense1=nn.Linear(64 * (SIDE // 4) ** 2, 256), leak1=nn.LeakyReLU(0.1))
    layers.update(drop=nn.Dropout(dropout), dense2=nn.Linear(256, 8), leak2=nn.LeakyReLU(0.1))
    layers.update(dense3=nn.Linear(8, 2))
    return nn.Sequential(layers)


def with_our_weights(ours: Answers) -> Any:
    model = network(0)
    for name, parameter in model.named_parameters():
        layer, part = name.split(".")
        if layer.startswith("dense"):
            # Ours are stored by input, and PyTorch's by output.
            values = ours[name].reshape(parameter.shape[::-1]).T
        else:
            part = "kernel" if layer.startswith("conv") else {"weight": "scale", "bias": "shift"}[part]
            values = ours[f"{layer}.{part}"].reshape(parameter.shape)
        parameter.data = torch.from_numpy(values.copy())
    for number in (1, 2, 3):
        norm = model.get_submodule(f"norm{number}")
        norm.running_mean = torch.from_numpy(ours[f"norm{number}.mean"].copy())
        norm.running_var = torch.from_numpy(ours[f"norm{number}.variance"].copy())
    return model


def training_step(draw: Draw) -> Case:
    count = draw.size(32)
    pixels, y = draw.rng.random((count, SIDE, SIDE), dtype=np.float32), np.arange(count) % 2
    images, labels = torch.from_numpy(pixels[:, None]), torch.from_numpy(y)

    def stepper(layout: Any) -> Callable[[], None]:
        model = network(0.5).to(memory_format=layout)
        adam = torch.optim.Adam(model.parameters(), fused=True)

        def step() -> None:
            adam.zero_grad()
            nn.functional.cross_entropy(model(images), labels).backward()
            adam.step()

        return step

    def check(ours: Answers, _: None) -> None:
        loss = nn.functional.cross_entropy(with_our_weights(ours)(images), labels)
        np.testing.assert_allclose(ours["loss"], loss.item(), rtol=1e-4)

    layouts = {"PyTorch": torch.contiguous_format, "PyTorch, channels last": torch.channels_last}
    peers = {name: stepper(layout) for name, layout in layouts.items()}
    return Case(f"{count}×{SIDE}×{SIDE}", peers, check, {"pixels": pixels, "y": y})


def prediction(draw: Draw) -> Case:
    count = draw.size(32)
    pixels = draw.rng.random((count, SIDE, SIDE), dtype=np.float32)
    images = torch.from_numpy(pixels[:, None])

    def predictor(model: Any, batch: int) -> Callable[[], Any]:
        def predict() -> Any:
            with torch.inference_mode():
                return torch.cat([model(part) for part in images.split(batch)]).softmax(1)

        return predict

    def check(ours: Answers, _: Any) -> None:
        expected = predictor(with_our_weights(ours).eval(), 32)()
        np.testing.assert_allclose(ours["probabilities"], expected.numpy(), atol=1e-5)

    model = network(0.5).eval().to(memory_format=torch.channels_last)
    # Small batches keep the maps in the cache, and large ones read the dense weights less often.
    batches = sorted({min(count, batch) for batch in (8, 16, 48)})
    peers = {f"PyTorch, {batch} at a time": predictor(model, batch) for batch in batches}
    return Case(f"{count}×{SIDE}×{SIDE}", peers, check, {"pixels": pixels})


WORKLOADS = [
    Workload("CNN training step", training_step, splits=True),
    Workload("CNN prediction", prediction, splits=True),
]
