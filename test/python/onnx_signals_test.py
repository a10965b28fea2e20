"""The operators that speech models need: Fourier transforms, random numbers and NonZero."""

import numpy as np
import pytest

import weebill
from forms import check_other_forms
from onnx_net import Net
from peers import error_in_fp32

every = pytest.mark.parametrize


def as_pairs(numbers):
    return np.stack([numbers.real, numbers.imag], -1).astype(np.float32)


@every("length", [1, 2, 7, 64, 400, 1009])
@every("free", [(), (0, 1)])
def test_dft_of_any_length(length, free):
    net = Net(20)
    reals, pairs = net.normal(2, length, 3, 1), net.normal(2, length, 3, 2)
    x, z, complexes = net.input(reals, free), net.input(pairs, free), pairs[..., 0] + 1j * pairs[..., 1]
    expected = {
        net.DFT(x, "", 1, onesided=1): as_pairs(np.fft.rfft(reals[..., 0], axis=1)),
        net.DFT(z, "", 1, inverse=1): as_pairs(np.fft.ifft(complexes, axis=1)),
        net.DFT(z, 5): as_pairs(np.fft.fft(complexes, 5)),
        net.DFT(z, 9, -3, inverse=1, onesided=1): np.fft.irfft(complexes, 9, 1)[..., None].astype(np.float32),
    }
    assert max(map(error_in_fp32, net.run(*expected), expected.values())) <= 0.1
    check_other_forms(net.file(*expected), net.feed)


@every("length, parts", [(20, 1), (600, 1), (16, 2)])
def test_stft(length, parts):
    net = Net()
    signal, window = net.normal(2, 700, parts), net.normal(length)
    y = net.STFT(net.input(signal, free=(0, 1)), 5, window, length, onesided=int(parts == 1))
    frames = np.lib.stride_tricks.sliding_window_view(signal @ [1, 1j][:parts], length, 1)[:, ::5] * window
    assert (
        error_in_fp32(net.run(y)[0], as_pairs(np.fft.fft(frames)[..., : length // 2 + 1 if parts == 1 else None]))
        <= 0.1
    )
    net.feed["x0"] = signal[:, : length - 1]
    with pytest.raises(weebill.Error, match="longer than the signal"):
        net.run(y)


@every("shape", [(7,), (3, 4, 5), (2, 0)])
def test_non_zero(shape):
    net = Net()
    numbers = np.round(net.normal(*shape))
    net.check(*map(net.NonZero, (net.input(numbers, free=(0,)), net.input(numbers > 9), net.unranked(numbers))))


def test_random_numbers_have_their_distributions():
    net = Net()
    like, chances = net.input((200, 100), free=(0,)), net.input(np.full(20000, 0.2, np.float32))
    outputs = [
        net.RandomNormalLike(like, mean=3.0, scale=2.0),
        net.RandomNormal(shape=[20000]),
        net.RandomUniformLike(like, low=-1.0, high=5.0, dtype=10),
        net.RandomUniform(shape=[20000], seed=4.0),
        net.Bernoulli(chances),
        net.Multinomial(np.log([[0.5, 1e-30, 0.5]]), sample_size=20000),
    ]
    results = net.run(*outputs)
    moments = [(result.astype(float).mean(), result.astype(float).std()) for result in results]
    np.testing.assert_allclose(moments, [(3, 2), (0, 1), (2, 3**0.5), (0.5, 12**-0.5), (0.2, 0.4), (1, 1)], atol=0.04)
    assert [result.dtype for result in results] == [
        np.float32,
        np.float32,
        np.float16,
        np.float32,
        np.float32,
        np.int32,
    ]
    assert abs(np.corrcoef(results[0].ravel(), results[1])[0, 1]) < 0.03
    check_other_forms(net.file(*outputs), net.feed, runs=2)


def test_random_numbers_change_with_each_run_until_a_reset():
    net = Net()
    file = net.file(net.RandomNormal(shape=[100000], seed=1.0))
    session = weebill.Session(file, 2)
    first, second = session.run(None, {})[0], session.run(None, {})[0]
    assert (first != second).mean() > 0.99
    session.reset()
    np.testing.assert_array_equal(session.run(None, {})[0], first)
    np.testing.assert_array_equal(weebill.Session(file, 1).run(None, {})[0], first)


@pytest.mark.parametrize("length", [20, 32, 600])
def test_a_negative_mean_has_a_phase_of_pi_however_atan2_is_written(length):
    net = Net()
    signal = net.input(net.normal(1, 4 * length, 1) / 8 - 1)
    (spectra,) = net.run(net.STFT(signal, length // 4, np.hanning(length)))
    real, imaginary = spectra[0, :, 0].T
    assert (real < 0).all()
    assert ((imaginary > 0) & (imaginary < -1e-12 * real)).all()


@pytest.mark.parametrize("scheme", ["int8", "dynamic", "int4"])
def test_quantizing_leaves_a_spectrum_as_it_is(tmp_path, scheme):
    net = Net()
    tone = np.sin(np.arange(2000, dtype=np.float32) * 0.3).reshape(1, -1, 1)
    spectrum = net.STFT(net.input(tone), 160, np.hanning(400), 400)
    file = net.file(spectrum, net.MatMul(net.Flatten(spectrum, axis=2), net.normal(402, 80)))
    weebill.quantize(file, tmp_path / "q.weebill", *([[tone]] * (scheme == "int8")), scheme=scheme)
    np.testing.assert_array_equal(weebill.Session(tmp_path / "q.weebill").run(None, net.feed)[0], net.run(spectrum)[0])
