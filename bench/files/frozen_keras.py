"""Keras's networks as frozen graphs."""

from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2


def freeze(name: str, path: Path, side: int = 224) -> Path:
    """Its weights are seeded, and its statistics settled on some inputs, since the defaults give logits of 0."""
    tf.keras.utils.set_random_seed(1)
    random = np.random.default_rng(1)
    network = getattr(tf.keras.applications, name)(
        weights=None, input_shape=(side, side, 3), classifier_activation=None
    )
    for layer in network.layers:
        if isinstance(layer, tf.keras.layers.BatchNormalization):
            layer.momentum = 0
            layer.gamma.assign(random.uniform(0.3, 0.7, layer.gamma.shape))
            layer.beta.assign(random.uniform(-0.2, 1, layer.beta.shape))
    network(random.uniform(-1, 1, (4, side, side, 3)).astype(np.float32), training=True)
    function = tf.function(network).get_concrete_function(tf.TensorSpec([None, side, side, 3], name="image"))
    path.write_bytes(convert_variables_to_constants_v2(function).graph.as_graph_def().SerializeToString())
    return path
