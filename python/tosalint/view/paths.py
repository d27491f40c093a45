"""A picture is sent to others, so it names files without the folders of the author's machine."""

import re

from tosalint.diagnostics.text import printable

_MOST_CHARACTERS = 200
_MOST_READ = 5000
_SLASH = r"(?:/|\\5C|\\)++"
_NAME = r"""[^/\\"'`\n]{1,255}+"""
_FOLDERS = rf"(?:(?! ){_NAME}{_SLASH}){{1,64}}+"
_USUAL_ROOTS = "home|Users|root|tmp|var|private|mnt|media|Volumes|opt|usr|srv|data|work|workspace"
# ONNX names its layers like paths, as in /layer1/conv1/Conv. A file has a usual root or a suffix.
_ABSOLUTE = re.compile(
    rf"(?<![\w./\\])(?:(?:file:|[A-Za-z]:|~\w*|\\){_SLASH}{_FOLDERS}"
    rf"|/(?=(?:{_USUAL_ROOTS})/){_FOLDERS}"
    rf"|/{_FOLDERS}(?=[\w .-]{{1,255}}\.(?!weight|bias)[a-z]\w*+(?!\.)))"
)


def file_name(path: str) -> str:
    return re.split(r"[/\\]", path)[-1]


def shareable(text: str) -> str:
    return printable(_ABSOLUTE.sub("", text))


def shortened(text: str) -> str:
    kept, gap, _ = text[:_MOST_READ].partition("\0")  # a gap stands for the bulk of a weight
    text = shareable(kept) + " ..." * bool(gap)
    return text if len(text) <= _MOST_CHARACTERS else f"{text[:_MOST_CHARACTERS]} ..."
