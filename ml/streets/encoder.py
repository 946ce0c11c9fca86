"""A frozen pretrained network, from pixels to features. Importing this loads torch."""

from pathlib import Path

import numpy as np
import timm
import torch
from safetensors import SafetensorError

from ml.messages import InputError
from ml.streets.backbones import DINOV2, VGG16, find_weights

DINOV2_BLOCKS = [5, 8, 11]
GPU_BATCH = 32


def best_device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


class Encoder:
    """Call it from one thread a core. A photo's layers then stay in that core's cache, and no core waits."""

    def __init__(self, name: str, weights_folder: Path, *, device: str = "") -> None:
        self.name, self.device = name, device or best_device()
        self.batch = 1 if self.device == "cpu" else GPU_BATCH
        weights = find_weights(name, weights_folder)
        size = {"img_size": DINOV2.side} if name == DINOV2.name else {}
        try:
            network = timm.create_model(
                name, pretrained=True, pretrained_cfg_overlay={"file": str(weights)}, **size
            )
        except (SafetensorError, RuntimeError) as error:
            raise InputError("streets.weights_damaged", path=str(weights)) from error
        self.network = network.eval().to(self.device)
        self.mean, self.std = (
            255 * torch.tensor(network.pretrained_cfg[key], device=self.device) for key in ("mean", "std")
        )
        torch.set_num_threads(1)

    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        """The features of (photo, side, side, 3) bytes. A batch too large for the GPU is halved."""
        try:
            return self.describe(pixels)
        except torch.OutOfMemoryError:
            if len(pixels) == 1:
                raise
        return np.concatenate([self(half) for half in np.array_split(pixels, 2)])

    @torch.inference_mode()
    def describe(self, pixels: np.ndarray) -> np.ndarray:
        images = ((torch.from_numpy(pixels).to(self.device) - self.mean) / self.std).permute(0, 3, 1, 2)
        with torch.autocast(self.device, torch.float16, enabled=self.device != "cpu"):
            return self._pool(images).float().cpu().numpy()

    def _pool(self, images: torch.Tensor) -> torch.Tensor:
        if self.name != DINOV2.name:
            maps = self.network.forward_features(images)
            return torch.nn.functional.adaptive_avg_pool2d(maps, 3 if self.name == VGG16 else 1).flatten(1)
        blocks = self.network.forward_intermediates(
            images, DINOV2_BLOCKS, True, norm=True, output_fmt="NLC", intermediates_only=True
        )
        # The middle blocks keep the texture and clutter that the last one has abstracted away.
        return torch.cat(
            [part for patches, prefix in blocks for part in (prefix[:, 0], patches.mean(1), patches.std(1))],
            1,
        )
