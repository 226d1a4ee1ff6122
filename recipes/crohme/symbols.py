"""symbols.py INK FOLDER < records: copy only their InkML files, to keep validation unseen."""

import sys
from pathlib import Path

from gentool.corpora.inkml import inkml_files
from gentool.records import read_records

ids, folder = {record["id"] for record in read_records()}, Path(sys.argv[2])
folder.mkdir(exist_ok=True)
for name, content in inkml_files(sys.argv[1]):
    if Path(name).stem in ids:
        (folder / Path(name).name).write_bytes(content)
