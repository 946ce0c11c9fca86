import keras
import numpy as np
import pytest

from ml.density.network import ConvLSTM, build_network, train_network


@pytest.mark.parametrize("backwards", [False, True])
def test_the_fused_cell_equals_keras_own(backwards):
    years = np.random.default_rng(0).random((2, 3, 8, 8, 4), "float32")
    stock = keras.layers.ConvLSTM2D(5, 3, padding="same", return_sequences=True, go_backwards=backwards)
    expected = stock(years).numpy()[:, :: -1 if backwards else 1]
    ours = ConvLSTM(5, backwards=backwards)
    ours.build([(2, 8, 8, 4)] * 3)
    kernel, recurrent, bias = stock.get_weights()
    ours.set_weights([kernel, bias, recurrent])
    assert np.stack(ours(list(years.swapaxes(0, 1))), axis=1) == pytest.approx(expected, abs=1e-5)


def test_the_papers_blocks_flatten_to_4096_values():
    layers = build_network((3, 64, 64, 3), bidirectional=True).layers
    assert [layer.kernel.shape for layer in layers[-3:]] == [(4096, 256), (256, 64), (64, 1)]


def test_it_stops_by_itself_and_beats_a_constant_on_held_out_blocks():
    random = np.random.default_rng(0)
    share = random.random(120)
    images = (random.random((120, 2, 8, 8, 1)) < share[:, None, None, None, None]).astype("float16")
    density = 12 * share + random.normal(0, 1, 120)
    fit, stop, test = np.split(np.arange(120), [70, 90])
    options = {"bidirectional": True, "most_epochs": 200, "seed": 0, "on_epoch": lambda epoch: None}
    trained = train_network(images, density, fit, stop, **options)
    assert trained.finished
    assert np.mean((trained.predict(images[test]) - density[test]) ** 2) < density[test].var() / 3
