"""The recurrent layers of TFLite, beside LiteRT and over several runs."""

import numpy as np
import pytest

from tflite_net import Net

every = pytest.mark.parametrize
RELU, TANH = 1, 4


@pytest.fixture(params=range(2))
def net(request):
    return Net(request.param)


def state(net, *shape, dtype=np.float32, scale=None):
    return net.tensor(dtype, shape, scale, isVariable=True)


class Lstm:
    def __init__(self, net, features):
        self.net, self.features = net, features
        self.batch, self.steps, self.units = (int(size) for size in net.random.integers(2, 6, 3))
        self.width = 4 if "projection" in features else self.units
        clip = 0.4 if "clip" in features else 0
        self.options = {"fusedActivationFunction": TANH, "cellClip": clip, "projClip": 2 * clip}

    def sequence(self, channels):
        axes = (self.steps, self.batch) if "time" in self.features else (self.batch, self.steps)
        return self.net.input((*axes, channels))

    def gates(self, *shape, wanted=True, count=4):
        has = [wanted and (index or "coupled" not in self.features) for index in range(count)]
        return [self.net.normal(self.units, *shape) / 2 if each else None for each in has]

    def weights(self, channels):
        projection = [self.net.normal(self.width, self.units), self.net.normal(self.width)]
        return [
            *self.gates(channels),
            *self.gates(self.width),
            *self.gates(wanted="peepholes" in self.features, count=3),
            *self.gates(),
            *(projection if "projection" in self.features else [None, None]),
        ]

    def states(self):
        return [state(self.net, self.batch, size) for size in (self.width, self.units)]


@every("features", ["", "time", "coupled", "peepholes", "projection clip", "normalized"])
def test_lstms_keep_their_state(net, features):
    layer = Lstm(net, features)

    def operands():
        return *layer.weights(6), *layer.states(), *(layer.gates() if "normalized" in features else [])

    options = {"options": "UnidirectionalSequenceLSTM", "timeMajor": "time" in features, **layer.options}
    net.check(
        net.UNIDIRECTIONAL_SEQUENCE_LSTM(layer.sequence(6), *operands(), **options),
        net.LSTM(net.input((layer.batch, 6)), *operands(), options="LSTM", **layer.options),
        runs=3,
    )


@every("features", ["", "time merged", "coupled auxiliary", "time peepholes chained", "projection clip auxiliary"])
def test_bidirectional_lstm(net, features):
    layer = Lstm(net, features)
    x = layer.sequence(6)
    other = layer.sequence(6) if "auxiliary" in features or "chained" in features else None
    extra = [weights for _ in range(2) for weights in layer.gates(6, wanted="auxiliary" in features)]
    outputs = net.BIDIRECTIONAL_SEQUENCE_LSTM(
        *(x, *layer.weights(6), *layer.weights(6), *layer.states(), *layer.states(), other, *extra),
        outputs=1 if "merged" in features else 2,
        options="BidirectionalSequenceLSTM",
        timeMajor="time" in features,
        mergeOutputs="merged" in features,
        **layer.options,
    )
    net.check(*np.atleast_1d(outputs).tolist(), runs=3)


def test_basic_lstm(net):
    operands = net.input((2, 3)), state(net, 2, 5), net.normal(20, 8), net.normal(20), state(net, 2, 5)
    net.check(*net.LSTM(*operands, outputs=4, options="LSTM", kernelType=1, fusedActivationFunction=TANH)[:2], runs=3)


@every("activation", [0, RELU, TANH])
@every("is_time_major", [False, True])
def test_rnns(net, activation, is_time_major):
    batch, steps, units = (int(size) for size in net.random.integers(1, 6, 3))

    def operands():
        return net.normal(units, 4), net.normal(units, units) / 3, net.normal(units), state(net, batch, units)

    x, other = (net.input((steps, batch, 4) if is_time_major else (batch, steps, 4)) for _ in range(2))
    options = {"fusedActivationFunction": activation, "timeMajor": is_time_major}
    both = {"options": "BidirectionalSequenceRNN", **options}
    extra = net.normal(units, 4), net.normal(units, 4)
    net.check(
        net.RNN(net.input((batch, 4)), *operands(), options="RNN", fusedActivationFunction=activation),
        net.UNIDIRECTIONAL_SEQUENCE_RNN(x, *operands(), options="SequenceRNN", **options),
        net.BIDIRECTIONAL_SEQUENCE_RNN(x, *operands(), *operands(), None, None, None, mergeOutputs=True, **both),
        *net.BIDIRECTIONAL_SEQUENCE_RNN(x, *operands(), *operands(), other, *extra, outputs=2, **both),
        # With the batch first, LiteRT's backward cell forgets that it has a sequence of its own.
        *net.BIDIRECTIONAL_SEQUENCE_RNN(
            x, *operands(), *operands(), other if is_time_major else x, None, None, outputs=2, **both
        ),
        runs=3,
    )


@every("rank", [1, 3])
def test_svdf(net, rank):
    batch, units, memory = (int(size) for size in net.random.integers(1, 6, 3))
    filters, options = units * rank, {"options": "SVDF", "rank": rank, "fusedActivationFunction": RELU}
    weights = net.normal(filters, 7), net.normal(filters, memory), net.normal(units)
    integers = [
        net.input(net.bytes(np.int8, batch, 7), 0.02, 3),
        net.constant(net.bytes(np.int8, filters, 7), 0.01),
        net.constant(net.bytes(np.int16, filters, memory) // 64, 0.001),
        net.constant(net.bytes(np.int16, units).astype(np.int32), np.float32(0.001) * np.float32(0.002)),
        state(net, batch, memory * filters, dtype=np.int16, scale=0.002),
    ]
    net.check(
        net.SVDF(net.input((batch, 7)), *weights, state(net, batch, memory * filters), **options),
        net.SVDF(*integers, to=(np.int8, (), 0.05, -100), **options),
        runs=7,
    )
