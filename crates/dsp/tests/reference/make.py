"""Writes values.json: what SciPy, PyWavelets and librosa give for one short signal."""

import json
from pathlib import Path

import librosa
import numpy as np
import pywt
from scipy import ndimage, signal

x = np.random.default_rng(1).standard_normal(157).round(3)


def rounded(values):
    return [float(f"{value:.7g}") for value in np.ravel(values)]


def wavedec(name, levels):
    approximation, *details = pywt.wavedec(x, name, mode="symmetric", level=levels)
    return rounded(np.concatenate([*details[::-1], approximation]))


spectra = librosa.stft(x, n_fft=32, hop_length=24)
values = {
    "signal": x.tolist(),
    "hann": rounded(signal.get_window("hann", 8)),
    "hamming": rounded(signal.get_window("hamming", 8)),
    "blackman": rounded(signal.get_window("blackman", 8)),
    "blackman_symmetric": rounded(signal.get_window("blackman", 7, fftbins=False)),
    "centred_stft": rounded(np.stack([spectra.T.real, spectra.T.imag], axis=-1)),
    "sym16": wavedec("sym16", 2),
    "db4": wavedec("db4", 4),
    "haar": wavedec("db1", 3),
    "gaussian_2.5": rounded(ndimage.gaussian_filter1d(x, 2.5)),
    "gaussian_wider_than_curve": rounded(ndimage.gaussian_filter1d(x[:5], 6.0)),
    "same_even_taps": rounded(signal.convolve(x, x[:6], mode="same")),
    "firwin2": rounded(signal.firwin2(31, [0, 0.5, 1], [1, 3, 0.5], nfreqs=129)),
    "stretch_1.2": rounded(librosa.effects.time_stretch(x, rate=1.2, n_fft=32)),
    "stretch_0.8": rounded(librosa.effects.time_stretch(x, rate=0.8, n_fft=32)),
}
for kind, edges in {
    "low": 900,
    "high": 60,
    "bandpass": [30, 3500],
    "bandstop": [700, 1100],
}.items():
    for order in (1, 2, 5):
        sections = signal.butter(order, edges, kind, fs=8000, output="sos")
        both = [
            apply(sections, x[:45]) for apply in (signal.sosfilt, signal.sosfiltfilt)
        ]
        values[f"butter_{kind}_{order}"] = rounded(both)
lines = ",\n".join(f"{json.dumps(k)}:{json.dumps(v)}" for k, v in values.items())
Path(__file__).with_name("values.json").write_text("{\n" + lines + "\n}\n")
