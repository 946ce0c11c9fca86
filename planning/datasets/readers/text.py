import re
import unicodedata

import chardet

from ml.messages import InputError

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5", "cp1252"]
BEYOND_ASCII = re.compile(rb"(?<![^\n,;\t])[^\n,;\t\x80-\xff]*+[\x80-\xff][^\n,;\t]*")


def decode(content: bytes) -> str:
    # Rows of digits say nothing about the encoding, and would drown a few words that do.
    telling = b"\0" not in content and b"\n".join(dict.fromkeys(BEYOND_ASCII.findall(content)))
    found = chardet.detect(telling or content, include_encodings=ENCODINGS, max_bytes=2**20)["encoding"]
    try:
        return content.decode(found or "")
    except (UnicodeError, LookupError) as error:
        raise InputError("datasets.not_text") from error


def fold(text: str) -> str:
    """`text` without the differences of width, case and spacing that people do not mean."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
