"""The transforms, the filters, and the features of sound."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import librosa
import numpy as np
import pywt
import torch
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose
from scipy import fft, signal, sparse

from harness import Answers, Array, Case, Draw, Workload

RATE, FRAME, HOP = 44_100, 2048, 512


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


@cache
def hann(frame: int) -> Array:
    return np.asarray(signal.get_window("hann", frame), np.float32)


def frames(x: Array, frame: int, hop: int) -> Array:
    return sliding_window_view(x, frame)[::hop]


def spectra(x: Array, frame: int = FRAME, hop: int = HOP) -> Array:
    return np.asarray(fft.rfft(frames(x, frame, hop) * hann(frame), overwrite_x=True))


def librosa_magnitudes(x: Array) -> Array:
    return np.asarray(np.abs(librosa.stft(x, n_fft=FRAME, hop_length=HOP, center=False)))


def squared(magnitude: Array) -> Array:
    return np.asarray(np.square(magnitude, out=magnitude))


def power_by_torch(x: Array) -> Array:
    window = torch.from_numpy(hann(FRAME))
    found = torch.stft(torch.from_numpy(x), FRAME, HOP, window=window, center=False, return_complex=True)
    return squared(np.abs(found.numpy().T))


# Each gives the power spectrogram, with a row per frame.
POWERS: dict[str, Callable[[Array], Array]] = {
    "scipy.fft": lambda x: squared(np.abs(spectra(x))),
    "librosa": lambda x: squared(librosa_magnitudes(x).T),
    "torch.stft": power_by_torch,
}


def spectrogram(draw: Draw) -> Case:
    x, size = clip(draw)
    peers = {name: partial(power, x) for name, power in POWERS.items()}
    return Case(size, peers, lambda ours, theirs: assert_near(ours["power"], theirs, 1e-5), {"x": x})


def on_the_mel_scale(draw: Draw, by_librosa: Callable[..., Array], finish: Callable[[Array], Array]) -> Case:
    """librosa's own call, which makes its filters each time, and filters that are made once."""
    x, size = clip(draw)
    bank = librosa.filters.mel(sr=RATE, n_fft=FRAME)

    def planned(power: Callable[[Array], Array], weights: Any) -> Array:
        return finish(power(x) @ weights)

    peers: dict[str, Callable[[], Array]] = {
        f"{name}, {form} filters": partial(planned, POWERS[name], weights)
        for name in ("scipy.fft", "torch.stft")
        for form, weights in (("dense", bank.T), ("sparse", sparse.csr_array(bank).T))
    }
    peers["librosa"] = lambda: by_librosa(y=x, sr=RATE, n_fft=FRAME, hop_length=HOP, center=False).T
    return Case(size, peers, lambda ours, theirs: assert_near(ours["rows"], theirs, 1e-5), {"x": x})


def mel_spectrogram(draw: Draw) -> Case:
    return on_the_mel_scale(draw, librosa.feature.melspectrogram, lambda power: power)


def mfccs(draw: Draw) -> Case:
    cosines = np.ascontiguousarray(10 * fft.dct(np.eye(128, dtype=np.float32), norm="ortho")[:, :20])

    def cepstra(power: Array) -> Array:
        np.maximum(power, max(1e-8 * power.max(), 1e-10), out=power)
        return np.asarray(np.log10(power, out=power) @ cosines)

    return on_the_mel_scale(draw, librosa.feature.mfcc, cepstra)


def fifteen_features(x: Array, rate: int, frame: int, hop: int) -> list[Array]:
    hz = np.linspace(0, rate / 2, frame // 2 + 1, dtype=np.float32)
    framed, signs = frames(x, frame, hop), np.sign(x).astype(np.int8)
    mean, low, high = framed.mean(1), framed.min(1), framed.max(1)
    squares = np.square(framed - mean[:, None])
    variance = squares.mean(1)
    rms = np.sqrt(variance + mean**2)
    changes = sliding_window_view(np.abs(np.diff(signs)), frame - 1)[::hop]
    magnitude = np.abs(spectra(x, frame, hop))
    np.maximum(magnitude, 1e-10, out=magnitude)
    total = magnitude.sum(1)
    centroid = magnitude @ hz / total
    steps = np.diff(np.sqrt(magnitude), axis=0)
    return [
        rms,
        changes.sum(1, dtype=np.int16) / (frame - 1),
        np.vecdot(squares, squares) / frame / rms**4,
        frames(x > 0, frame, hop).sum(1, dtype=np.int16)
        / frames(x < 0, frame, hop).sum(1, dtype=np.int16).clip(1),
        np.maximum(high, -low) / rms,
        mean / rms,
        mean,
        variance,
        low,
        high,
        centroid,
        np.sqrt(magnitude @ hz**2 / total - centroid**2),
        np.exp(2 * np.log(magnitude).mean(1)) * len(hz) / np.vecdot(magnitude, magnitude),
        np.r_[0, np.sqrt(np.vecdot(steps, steps))],
        hz[magnitude.argmax(1)],
    ]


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

    peers = {
        "NumPy": lambda: dict(enumerate(fifteen_features(x, RATE, FRAME, HOP))),
        "librosa (four)": lambda: four_by_librosa(x),
    }
    return Case(size, peers, check, {"x": x})


def overlap_add(rows: Array) -> Array:
    """Sums frames that start a quarter of a frame apart."""
    hops = np.zeros((len(rows) + 3, HOP), np.float32)
    for quarter in range(4):
        hops[quarter : quarter + len(rows)] += rows[:, quarter * HOP : (quarter + 1) * HOP]
    return hops.ravel()


def stretcher(x: Array) -> Callable[[float], Array]:
    """librosa's phase vocoder, without its loop over frames and with one analysis for any speeds."""
    found = np.pad(spectra(np.pad(x, FRAME // 2)), ((0, 1), (0, 0)))
    magnitude = np.abs(found)
    phase = np.where(magnitude > 0, found * (1 / np.maximum(magnitude, 1e-30)), 1)
    turns = phase[1:] * phase[:-1].conj()

    def stretch(speed: float) -> Array:
        position = np.arange(0, len(turns), speed)
        at, between = position.astype(int), (position % 1).astype(np.float32)[:, None]
        running = np.cumprod(np.concatenate([phase[:1], turns[at[:-1]]]), axis=0)
        running *= magnitude[at] * (1 - between) + magnitude[at + 1] * between
        rows = fft.irfft(running, overwrite_x=True) * hann(FRAME)
        kept = slice(FRAME // 2, FRAME // 2 + round(len(x) / speed))
        weights = overlap_add(np.broadcast_to(hann(FRAME) ** 2, rows.shape))
        return np.asarray(overlap_add(rows)[kept] / weights[kept])

    return stretch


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


def butterworth(draw: Draw, apply: Callable[[Array, Array], Array]) -> Case:
    """A band-pass of order 4, which is four sections. The peer may work in either precision."""
    x = draw.rng.standard_normal(draw.size(1_000_000), dtype=np.float32)
    band = {"low_hz": draw.rng.uniform(300, 1000), "high_hz": draw.rng.uniform(3000, 8000)}
    sections = signal.butter(4, list(band.values()), "bandpass", fs=RATE, output="sos")
    peers = {
        f"scipy {apply.__name__}, {kind}": partial(apply, sections.astype(kind), x)
        for kind in ("float32", "float64")
    }
    return Case(
        f"{len(x):,} samples",
        peers,
        lambda ours, theirs: assert_near(ours["y"], theirs, 1e-4),
        {"x": x},
        band,
    )


WORKLOADS = [
    Workload("power spectrogram", spectrogram, splits=True),
    Workload("fifteen frame features", frame_features, splits=True),
    Workload("time stretch ×1.2", time_stretch),
    Workload("sym16 energies", wavelet_energies, splits=True),
    Workload("FIR, 257 taps", fir, splits=True),
    Workload("Butterworth band-pass", lambda draw: butterworth(draw, signal.sosfilt)),
    Workload("Butterworth band-pass, zero phase", lambda draw: butterworth(draw, signal.sosfiltfilt)),
    Workload("mel spectrogram", mel_spectrogram, splits=True),
    Workload("MFCCs", mfccs, splits=True),
]
