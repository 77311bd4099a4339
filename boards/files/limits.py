"""Every limit on files. docs/files.md gives the reasons."""

from datetime import timedelta

UNPACKED_BYTES = 1024 * 2**20
# A workbook's shared strings and styles are the parts that are held in memory.
WORKBOOK_MEMORY_BYTES = 128 * 2**20
SHEET_ROWS = 1_048_576
CELL = 32_767
LINE = 2**20
COLUMNS = 1_000
JSON_DEPTH = 32
TITLE_ROWS = 50

CHUNK = 2_000
PERIODS = 500
PROBLEMS = 1_000
DRAFTS = 10
DRAFT_AGE = timedelta(hours=1)

EXPORTS = 2
WAITING_EXPORTS = 16
EXPORT_WAIT_SECONDS = 5
EXPORT_STALL_SECONDS = 60
EXPORT_SECONDS = 1_800
