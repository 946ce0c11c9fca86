"""Frozen DINOv2-small. Importing this loads torch."""

from pathlib import Path

import numpy as np
import timm
import torch
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError

from ml.messages import InputError
from ml.streets.features import ENCODER, SIDE

REPOSITORY, WEIGHTS = f"timm/{ENCODER}", "model.safetensors"


def find_weights(folder: Path) -> Path:
    """The copy in `folder`, else the hub's cache, else a download."""
    local = folder / ENCODER / WEIGHTS
    if local.exists():
        return local
    try:
        return Path(hf_hub_download(REPOSITORY, WEIGHTS, local_files_only=True))
    except FileNotFoundError:
        pass
    try:
        return Path(hf_hub_download(REPOSITORY, WEIGHTS))
    except Exception as error:  # The hub lets its HTTP client's own errors through.
        raise InputError("streets.no_weights", repository=REPOSITORY, path=str(local)) from error


class Encoder:
    def __init__(self, weights: Path) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        try:
            network = timm.create_model(
                ENCODER, pretrained=True, pretrained_cfg_overlay={"file": str(weights)}, img_size=SIDE
            )
        except (SafetensorError, RuntimeError) as error:
            raise InputError("streets.weights_damaged", path=str(weights)) from error
        self.network = network.eval().to(self.device)
        self.mean, self.std = (
            255 * torch.tensor(network.pretrained_cfg[key], device=self.device) for key in ("mean", "std")
        )

    @torch.inference_mode()
    def __call__(self, pixels: np.ndarray) -> np.ndarray:
        """The class token and the mean patch token, side by side, for (photo, side, side, 3) bytes."""
        images = (torch.from_numpy(pixels).to(self.device) - self.mean) / self.std
        tokens = self.network.forward_features(images.permute(0, 3, 1, 2))
        patches = tokens[:, self.network.num_prefix_tokens :]
        return torch.cat([tokens[:, 0], patches.mean(dim=1)], dim=1).cpu().numpy()
