"""Writes values.json: sound and wavelet features by librosa, SciPy and PyWavelets."""

import json
from pathlib import Path

import librosa
import numpy as np
import pywt
from scipy import signal, stats

RATE = 8000
x = np.random.default_rng(1).standard_normal(256) + np.sin(np.arange(256)) + 0.3
x = x.round(2)

magnitude = np.abs(librosa.stft(x, n_fft=128, hop_length=64, center=False))
approximation, *details = pywt.wavedec(x, "sym16", mode="symmetric", level=3)
energies = np.array([np.sum(detail**2) for detail in details[::-1]])
_, welch = signal.welch(x, nperseg=128, detrend=False, return_onesided=False)
window_energy = np.sum(signal.get_window("hann", 128) ** 2)

plan = {"sr": RATE, "n_fft": 128, "hop_length": 64, "n_mels": 10}
htk = {"htk": True, "norm": None, "fmin": 200, "fmax": 3000}
# The second half is so quiet that it meets the floor, 80 dB below the loudest band.
fading = x * np.where(np.arange(256) < 128, 1, 1e-4)

values = {
    "mel": librosa.feature.melspectrogram(y=x, **plan).T,
    "mel_htk": librosa.feature.melspectrogram(y=x, **plan, **htk).T,
    "mfcc": librosa.feature.mfcc(y=fading, n_mfcc=6, **plan).T,
    "mfcc_wide": librosa.feature.mfcc(y=x[:60], n_mfcc=35, **{**plan, "n_mels": 36}).T,
    "signal": x,
    "rms": librosa.feature.rms(y=x, frame_length=128, hop_length=64, center=False),
    "spectral_centroid": librosa.feature.spectral_centroid(S=magnitude, sr=RATE),
    "spectral_bandwidth": librosa.feature.spectral_bandwidth(S=magnitude, sr=RATE),
    "spectral_flatness": librosa.feature.spectral_flatness(S=magnitude),
    "shares": energies / (energies.sum() + np.sum(approximation**2)),
    "kurtosis": [stats.kurtosis(detail, fisher=False) for detail in details[::-1]],
    "bands": 10 * np.log10(window_energy * welch[:64].reshape(4, 16).mean(axis=1)),
}
lines = (f'"{k}":{json.dumps(np.ravel(v).tolist())}' for k, v in values.items())
Path(__file__).with_name("values.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
