"""The files of a data set that comes as a folder or a tar archive."""

import tarfile
from collections.abc import Iterator
from pathlib import Path, PurePath

from gentool.records import GentoolError
from gentool.records.files import DECOMPRESSORS, Source, name_of, open_bytes, read_bytes, read_whole


def is_archive(source: Source) -> bool:
    return bool({".tar", ".tgz"} & set(PurePath(str(source).lower()).suffixes[-2:]))


def suffix_of(source: Source) -> str:
    """In lower case, and seen through compression: ".csv" for `a.CSV.gz`."""
    path = PurePath(str(source).lower())
    return (path.with_suffix("") if path.suffix in DECOMPRESSORS else path).suffix


def read_members(source: Source, suffixes: tuple[str, ...]) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file with one of the suffixes, or of a single file.

    A folder's files are sorted by name, and an archive's come in its own order.
    """
    path = Path(source)
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if _is_wanted(file, suffixes) and file.is_file():
                yield str(file), read_bytes(file)
    elif is_archive(path):
        try:
            with open_bytes(path) as stream, tarfile.open(fileobj=stream, mode="r|*") as archive:
                for member in archive:
                    wanted = member.isfile() and _is_wanted(PurePath(member.name), suffixes)
                    if wanted and (content := archive.extractfile(member)):
                        name = f"{path}/{member.name}"
                        yield name, read_whole(content, name)
        except tarfile.TarError as error:
            raise GentoolError(
                f"{path}: not a whole tar archive ({error}); copy it again"
            ) from None
    else:
        yield name_of(source), read_bytes(source)


def _is_wanted(path: PurePath, suffixes: tuple[str, ...]) -> bool:
    return suffix_of(path) in suffixes and not path.name.startswith(".")
