"""How large an input may be. Each limit is tested before the work that it would make slow."""

MAX_RECORD_BYTES = 64 * 2**20
MAX_FILE_BYTES = 256 * 2**20  # once decompressed, of a file that has to be read whole
MAX_DEPTH = 100
MAX_VALUES = 4_000_000
MAX_CELLS = 10_000
MAX_QUESTION = 10_000  # characters
