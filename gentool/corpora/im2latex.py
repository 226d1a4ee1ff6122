"""im2latex: a list of formulas, and a folder or archive in which `N.png` shows line N, from 0."""

from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from gentool.corpora.archives import is_archive, read_members
from gentool.corpora.lines import read_lines
from gentool.images.files import require_folder, store_image
from gentool.records import GentoolError, Record, RecordError, counted, notify
from gentool.records.files import IMAGE_SUFFIXES, Source, is_image, name_of
from gentool.records.record import located, unreadable


def read_im2latex(
    sources: Sequence[Source], encoding: str, images: Path | None = None
) -> Iterator[Record]:
    """A third file, of lines such as `7944775fc9.png 32771`, chooses and pairs a split."""
    holders = [each for each in sources if Path(each).is_dir() or is_archive(each)]
    texts = [each for each in sources if each not in holders]
    if len(holders) != 1 or len(texts) not in (1, 2):
        raise GentoolError(
            "name the formulas' file, the images' folder or archive, and any list that pairs them"
        )
    formulas = [line.strip() for line in read_lines(texts[0], encoding)]
    paths = _paths(Path(holders[0]), images)
    if texts[1:]:
        pairs = list(_listed(texts[1], encoding, len(formulas)))
    else:
        pairs = [(str(line), line) for line in range(len(formulas))]
        if unused := len(paths.keys() - {name for name, _ in pairs}):
            notify(f"{holders[0]}: {counted(unused, 'image')} had no formula")
    for name, line in pairs:
        location = f"{name_of(texts[0])}:{line + 1}"
        if name in paths:
            yield located({"id": name, "image": paths[name], "target": formulas[line]}, location)
        else:
            fault = RecordError(f"{holders[0]} has no {name}.png; give this list's own images")
            yield unreadable(formulas[line], location, fault)


def _paths(holder: Path, images: Path | None) -> dict[str, str]:
    """Each image by its name, less the suffix. Those of an archive are written to `images`."""
    if holder.is_dir():
        files = (file for file in holder.absolute().rglob("*") if is_image(file))
        return {file.stem: str(file) for file in files}
    folder = require_folder(images)
    return {
        PurePath(name).stem: store_image(folder, content, PurePath(name).suffix)
        for name, content in read_members(holder, tuple(IMAGE_SUFFIXES))
    }


def _listed(source: Source, encoding: str, formulas: int) -> Iterator[tuple[str, int]]:
    for number, line in enumerate(read_lines(source, encoding), 1):
        match line.split():
            case []:
                pass
            case [name, place] | [place, name, _] if place.isdecimal() and int(place) < formulas:
                yield PurePath(name).stem, int(place)
            case _:
                raise GentoolError(
                    f"{name_of(source)}:{number}: not an image's name and its formula's line; "
                    "name the formulas' file before this list"
                )
