"""The transforms, and the fifteen frame features."""

from typing import Any

import librosa
import numpy as np
import pywt
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose
from scipy import fft, signal

from harness import Answers, Array, Case, Draw, Workload

RATE, FRAME, HOP = 44_100, 2048, 512
WINDOW = signal.get_window("hann", FRAME).astype(np.float32)
FREQUENCIES = fft.rfftfreq(FRAME, 1 / RATE).astype(np.float32)


def clip(draw: Draw) -> tuple[Array, str]:
    """A hum with harmonics in noise, and its length in words."""
    time = np.arange(draw.size(225_792)) / RATE
    pitch = draw.rng.uniform(100, 200)
    hum = sum(np.sin(2 * np.pi * pitch * k * time) / k for k in range(1, 6))
    samples = 0.1 * hum + 0.05 * draw.rng.standard_normal(len(time))
    # librosa imports and compiles on first use, which must not be timed.
    short = samples[: 2 * FRAME].astype(np.float32)
    four_by_librosa(librosa.effects.time_stretch(short, rate=1.2))
    return samples.astype(np.float32), f"{len(time) / RATE:.3g} s at 44.1 kHz"


def assert_near(ours: Array, theirs: Array, share: float) -> None:
    """The error's RMS is at most this share of the peer's."""
    assert ours.shape == theirs.shape, f"shapes {ours.shape} and {theirs.shape}"
    error = np.linalg.norm(ours - theirs) / np.linalg.norm(theirs)
    assert error <= share, f"relative error {error:.2g}"


def frames(x: Array) -> Array:
    return sliding_window_view(x, FRAME)[::HOP]


def spectra(x: Array) -> Array:
    return np.asarray(fft.rfft(frames(x) * WINDOW, overwrite_x=True))


def librosa_magnitudes(x: Array) -> Array:
    return np.asarray(np.abs(librosa.stft(x, n_fft=FRAME, hop_length=HOP, center=False)))


def spectrogram(draw: Draw) -> Case:
    x, size = clip(draw)

    def by_scipy() -> Array:
        magnitude = np.abs(spectra(x))
        return np.asarray(np.square(magnitude, out=magnitude))

    def by_torch() -> Array:
        window = torch.from_numpy(WINDOW)
        found = torch.stft(torch.from_numpy(x), FRAME, HOP, window=window, center=False, return_complex=True)
        magnitude = np.abs(found.numpy().T)
        return np.asarray(np.square(magnitude, out=magnitude))

    return Case(
        size,
        {"scipy.fft": by_scipy, "librosa": lambda: librosa_magnitudes(x).T ** 2, "torch.stft": by_torch},
        lambda ours, theirs: assert_near(ours["power"], theirs, 1e-5),
        {"x": x},
    )


def fifteen_by_numpy(x: Array) -> dict[int, Array]:
    """Each feature by its column."""
    framed, signs = frames(x), np.sign(x).astype(np.int8)
    mean, low, high = framed.mean(1), framed.min(1), framed.max(1)
    squares = np.square(framed - mean[:, None])
    variance = squares.mean(1)
    rms = np.sqrt(variance + mean**2)
    changes = sliding_window_view(np.abs(np.diff(signs)), FRAME - 1)[::HOP]
    magnitude = np.abs(spectra(x))
    total = magnitude.sum(1)
    centroid = magnitude @ FREQUENCIES / total
    steps = np.diff(np.sqrt(magnitude), axis=0)
    columns = [
        rms,
        changes.sum(1, dtype=np.int16) / (FRAME - 1),
        np.vecdot(squares, squares) / FRAME / rms**4,
        frames(x > 0).sum(1, dtype=np.int16) / frames(x < 0).sum(1, dtype=np.int16),
        np.maximum(high, -low) / rms,
        mean / rms,
        mean,
        variance,
        low,
        high,
        centroid,
        np.sqrt(magnitude @ FREQUENCIES**2 / total - centroid**2),
        np.exp(2 * np.log(magnitude).mean(1)) * len(FREQUENCIES) / np.vecdot(magnitude, magnitude),
        np.r_[0, np.sqrt(np.vecdot(steps, steps))],
        FREQUENCIES[magnitude.argmax(1)],
    ]
    return dict(enumerate(columns))


def four_by_librosa(x: Array) -> dict[int, Array]:
    """The features that librosa defines as the paper does."""
    magnitude, feature = librosa_magnitudes(x), librosa.feature
    centroid = feature.spectral_centroid(S=magnitude, sr=RATE)
    return {
        0: feature.rms(y=x, frame_length=FRAME, hop_length=HOP, center=False)[0],
        10: centroid[0],
        11: feature.spectral_bandwidth(S=magnitude, sr=RATE, centroid=centroid)[0],
        12: feature.spectral_flatness(S=magnitude)[0],
    }


def frame_features(draw: Draw) -> Case:
    x, size = clip(draw)

    def check(ours: Answers, theirs: dict[int, Array]) -> None:
        for column, values in theirs.items():
            assert_near(ours["features"][:, column], values, 1e-3)

    peers = {"NumPy": lambda: fifteen_by_numpy(x), "librosa (four)": lambda: four_by_librosa(x)}
    return Case(size, peers, check, {"x": x})


def time_stretch(draw: Draw) -> Case:
    x, size = clip(draw)

    def check(ours: Answers, theirs: Array) -> None:
        # In float32 librosa's running phase grows until it rounds badly, so the close
        # comparison is with its float64 result.
        assert ours["y"].shape == theirs.shape
        assert_near(ours["y"], librosa.effects.time_stretch(x.astype(float), rate=1.2), 1e-2)

    peers = {"librosa": lambda: librosa.effects.time_stretch(x, rate=1.2)}
    return Case(size, peers, check, {"x": x})


def wavelet_energies(draw: Draw) -> Case:
    x = draw.rng.standard_normal((draw.size(100), 20_000), dtype=np.float32)

    def by_pywavelets() -> Array:
        details = pywt.wavedec(x, "sym16", mode="symmetric", level=6)[:0:-1]
        return np.stack([np.vecdot(detail, detail) for detail in details], axis=1)

    return Case(
        f"{len(x)} × 20,000",
        {"PyWavelets": by_pywavelets},
        lambda ours, theirs: assert_allclose(ours["energies"], theirs, rtol=1e-4),
        {"x": x},
    )


def fir(draw: Draw) -> Case:
    x = draw.rng.standard_normal(draw.size(1_000_000), dtype=np.float32)
    taps = signal.firwin(257, draw.rng.uniform(0.1, 0.5)).astype(np.float32)
    peers: dict[str, Any] = {
        "scipy oaconvolve": lambda: signal.oaconvolve(x, taps),
        "numpy.convolve": lambda: np.convolve(x, taps),
    }
    return Case(
        f"{len(x):,} samples",
        peers,
        lambda ours, theirs: assert_near(ours["y"], theirs, 1e-5),
        {"x": x, "taps": taps},
    )


WORKLOADS = [
    Workload("power spectrogram", spectrogram, splits=True),
    Workload("fifteen frame features", frame_features, splits=True),
    Workload("time stretch ×1.2", time_stretch),
    Workload("sym16 energies", wavelet_energies, splits=True),
    Workload("FIR, 257 taps", fir, splits=True),
]
