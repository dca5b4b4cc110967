"""Sources given as URLs, fetched through pooch and kept in a cache until the server has a newer file."""

import ftplib
import hashlib
import os
import re
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from xopen import xopen

from esgpfp.runtime.columns import Columns
from esgpfp.runtime.errors import InputError
from esgpfp.runtime.progress import log, progress
from esgpfp.settings import FilePath

SWISSPROT = "https://ftp.uniprot.org/pub/databases/uniprot/current_release/knowledgebase/complete/uniprot_sprot.dat.gz"
ONTOLOGY = "https://current.geneontology.org/ontology/go-basic.obo"
TAXONOMY = "https://ftp.ncbi.nlm.nih.gov/pub/taxonomy/taxdump.tar.gz"
CONSTRAINTS = (
    "https://current.geneontology.org/ontology/imports/go-computed-taxon-constraints.obo",
    "https://current.geneontology.org/ontology/imports/go-taxon-groupings.obo",
)
SECONDS_OF_SILENCE = 60
ATTEMPTS = 3


def public(url: str) -> str:
    """One of the URLs above, or the file of that name at the site in ESGPFP_MIRROR."""
    mirror = os.environ.get("ESGPFP_MIRROR")
    return f"{mirror.rstrip('/')}/{url.rpartition('/')[2]}" if mirror else url


def local(source: FilePath) -> FilePath:
    """A path as it is, or a URL's file in the cache."""
    if isinstance(source, Columns):
        return Columns(local(source.path), **source.roles)
    if not (isinstance(source, str) and re.match("(https?|ftp|file)://", source, re.IGNORECASE)):
        return source
    if source.lower().startswith("file:"):
        return unquote(urlsplit(source).path)
    import pooch
    import requests

    pooch.get_logger().setLevel("ERROR")
    parts = urlsplit(source)
    shown = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"  # without a password or token
    folder = Path(os.environ.get("ESGPFP_CACHE") or pooch.os_cache("esgpfp"), _digest(source))
    name = re.sub(r"[^\w.-]", "_", parts.path.rpartition("/")[2])[-100:] or "file"
    for attempt in range(1, ATTEMPTS + 1):
        try:
            versions = _versions(source)
            path = folder / f"{_digest(str(versions))}-{name}"
            if path.exists() and any(versions[:2]):
                log.info(f"{shown} has not changed, so using {path}")
                return path
            path.unlink(missing_ok=True)
            log.info(f"Downloading {shown} to {folder}")
            with progress(
                f"Downloading {name} (bytes)", int(versions[2]) if versions[2].isdecimal() else None
            ) as advance:
                pooch.retrieve(source, None, path.name, folder, downloader=_checked_downloader(source, advance))
            for older in set(folder.glob(f"*-{name}")) - {path}:
                older.unlink()
            return path
        except requests.RequestException as error:
            cut = isinstance(error, requests.exceptions.ChunkedEncodingError)
            cause, again = "it was cut short" if cut else "the server cannot be reached, or went silent", True
            if error.response is not None:
                cause, again = f"the server answered {error.response.status_code}", error.response.status_code >= 500
        except (ConnectionError, TimeoutError, socket.gaierror, ftplib.Error) as error:
            cause, again = str(error), False
        except InputError as error:
            cause, again = str(error), True
        if not again or attempt == ATTEMPTS:
            break
    raise InputError(f"cannot be downloaded: {cause}; check the address and the network, or give a file", shown)


def _versions(url: str) -> list[str]:
    """What the server says of its file, which changes when the file does. The last is its length."""
    import requests

    if url.lower().startswith("ftp:"):
        return [""] * 3
    with requests.get(url, stream=True, timeout=SECONDS_OF_SILENCE) as response:
        response.raise_for_status()
        return [response.headers.get(key, "") for key in ("ETag", "Last-Modified", "Content-Length")]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


class _Progress:
    """What pooch expects of a progress bar. After a reset it only fills the bar."""

    def __init__(self, advance: Callable[[int], None]):
        self.update = advance

    def reset(self) -> None:
        self.update = lambda _: None

    def close(self) -> None: ...


def _checked_downloader(url: str, advance: Callable[[int], None]) -> Callable[..., None]:
    """The connection checks the length, and a compressed file's own checksum is checked before it is kept."""
    import pooch

    kind = pooch.FTPDownloader if url.lower().startswith("ftp:") else pooch.HTTPDownloader
    download = kind(progressbar=_Progress(advance), chunk_size=2**20, timeout=SECONDS_OF_SILENCE)

    def checked(url: str, path: str, *rest: Any) -> None:
        download(url, path, *rest)
        try:
            with Path(path).open("rb") as raw, xopen(raw, "rb", threads=0) as file:
                while file.read(2**24):
                    pass
        except Exception as error:  # each decompressor has its own kinds
            raise InputError("it is cut short or damaged") from error

    return checked
