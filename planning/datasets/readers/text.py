import unicodedata

import chardet

from ml.messages import InputError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5", "cp1252"]


def decode(content: bytes) -> str:
    found = chardet.detect(content, include_encodings=ENCODINGS, max_bytes=max(1, len(content)))["encoding"]
    try:
        return content.decode(found or "")
    except (UnicodeError, LookupError) as error:
        raise InputError("datasets.not_text") from error


def fold(text: str) -> str:
    """`text` without the differences of width, case and spacing that people do not mean."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
