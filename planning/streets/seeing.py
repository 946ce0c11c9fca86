from collections.abc import Iterable
from pathlib import Path

from django.conf import settings

from ml.messages import Progress
from ml.streets.features import Encode, Seen, see_photos
from planning.datasets.readers.photos import photo_path


def see_project_photos(folder: Path, digests: Iterable[str], progress: Progress) -> Seen:
    paths = {digest: photo_path(folder, digest) for digest in digests}
    return see_photos(paths, folder / "features", _load_encoder, progress)


def _load_encoder() -> Encode:
    from ml.streets.encoder import Encoder, find_weights

    return Encoder(find_weights(settings.WEIGHTS_FOLDER))
