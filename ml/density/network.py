"""The paper's BiConvLSTM2DNet and its one-way baseline, in Keras. Importing this loads TensorFlow."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import layers, ops

BATCH = 16
PATIENCE = 12
GLOROT = "glorot_normal"


class ConvLSTM(layers.Layer):
    """The equations of Keras's ConvLSTM2D with one convolution for all four gates, unrolled over the years."""

    def __init__(self, filters: int, *, backwards: bool = False) -> None:
        super().__init__()
        self.backwards = backwards
        self.from_input = layers.Conv2D(4 * filters, 3, padding="same", kernel_initializer=GLOROT)
        self.from_state = layers.Conv2D(
            4 * filters, 3, padding="same", kernel_initializer=GLOROT, use_bias=False
        )

    def build(self, shapes: list[tuple[int, ...]]) -> None:
        self.from_input.build(shapes[0])
        self.from_state.trainable = len(shapes) > 1  # With one year there is no earlier state.
        self.from_state.build((*shapes[0][:-1], self.from_state.filters // 4))

    def call(self, years: list[Any]) -> list[Any]:
        outputs: list[Any] = []
        cell = None
        for image in years[:: -1 if self.backwards else 1]:
            gates = (
                self.from_input(image) + self.from_state(outputs[-1]) if outputs else self.from_input(image)
            )
            enter, forget, candidate, leave = ops.split(gates, 4, axis=-1)
            fresh = ops.sigmoid(enter) * ops.tanh(candidate)
            cell = fresh if cell is None else ops.sigmoid(forget) * cell + fresh
            outputs.append(ops.sigmoid(leave) * ops.tanh(cell))
        return outputs[:: -1 if self.backwards else 1]


def build_network(shape: tuple[int, ...], *, bidirectional: bool) -> keras.Model:
    """For inputs of (years, side, side, channels). At the paper's side of 64 it flattens to 4,096 values."""
    images = keras.Input(shape)
    years = ops.unstack(images, num=shape[0], axis=1)
    for filters in (8, 16):
        forward = ConvLSTM(filters)(years)
        backward = ConvLSTM(filters, backwards=True)(years) if bidirectional else None
        if filters == 16:
            # Only each direction's final state goes on to the dense layers.
            forward, backward = forward[-1:], backward and backward[:1]
        states = [f + b for f, b in zip(forward, backward, strict=True)] if backward else forward
        # Pooling before normalising does the same work on a quarter of the values. Few steps make an epoch,
        # so the running statistics must follow quickly.
        pooled = ops.stack([layers.AveragePooling2D(2)(state) for state in states], axis=1)
        pooled = layers.Dropout(0.1)(layers.BatchNormalization(momentum=0.8)(pooled))
        years = ops.unstack(pooled, num=len(states), axis=1)
    values = layers.Flatten()(years[0])
    for units in (256, 64):
        values = layers.Dense(units, activation="relu", kernel_initializer=GLOROT)(values)
    return keras.Model(images, layers.Dense(1, kernel_initializer=GLOROT)(values))


def _turn(images: np.ndarray, way: int) -> np.ndarray:
    """One of a square's eight symmetries, none of which changes its road density."""
    return np.rot90(images[:, :, ::-1] if way >= 4 else images, way % 4, axes=(2, 3)).astype("float32")


@dataclass(frozen=True)
class Trained:
    network: keras.Model
    mean: float
    scale: float
    losses: list[float]
    """Each epoch's MSE on the blocks set aside for stopping, in (km/km²)²."""
    finished: bool
    """It stopped early by itself, rather than being cut short."""

    def predict(self, images: np.ndarray) -> np.ndarray:
        standard = np.mean([_apply(self.network, images, way) for way in range(8)], axis=0)
        return self.mean + self.scale * standard


def _apply(network: keras.Model, images: np.ndarray, way: int = 0) -> np.ndarray:
    batches = (_turn(images[first : first + BATCH], way) for first in range(0, len(images), BATCH))
    return np.concatenate([network.predict_on_batch(batch)[:, 0] for batch in batches])


def train_network(
    images: np.ndarray,
    density: np.ndarray,
    fit: np.ndarray,
    stop: np.ndarray,
    *,
    bidirectional: bool,
    most_epochs: int,
    seed: int,
    on_epoch: Callable[[int], None],
) -> Trained:
    """Train on the rows `fit` until the error on the rows `stop` no longer falls, and keep the best epoch."""
    keras.utils.set_random_seed(seed)
    tf.get_logger().setLevel("ERROR")  # Each fold traces a new network, which it takes for a mistake.
    random = np.random.default_rng(seed)
    mean, scale = float(density[fit].mean()), float(density[fit].std()) or 1.0
    target = ((density - mean) / scale).astype("float32")
    network = build_network(images.shape[1:], bidirectional=bidirectional)
    network.compile(keras.optimizers.Adam(3e-4), "mse", jit_compile=False)
    losses: list[float] = []
    best, best_weights = 0, network.get_weights()
    for epoch in range(most_epochs):
        on_epoch(epoch + 1)
        order = np.resize(random.permutation(fit), -(-len(fit) // BATCH) * BATCH)
        for batch in order.reshape(-1, BATCH):
            network.train_on_batch(_turn(images[batch], int(random.integers(8))), target[batch])
        losses.append(float(np.mean((_apply(network, images[stop]) - target[stop]) ** 2)) * scale**2)
        if losses[-1] <= min(losses):
            best, best_weights = epoch, network.get_weights()
        if epoch - best >= PATIENCE:
            break
    network.set_weights(best_weights)
    return Trained(network, mean, scale, losses, finished=len(losses) - 1 - best >= PATIENCE)
