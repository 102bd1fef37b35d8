"""How much the station accepts. Each limit is far above real use, and is checked before the work is done."""

MAX_FILE_BYTES = 32 * 1024 * 1024
"""The largest upload, picture, deal file or results file."""

MAX_BACKUP_BYTES = 2048 * 1024 * 1024
"""The largest backup that can be sent from a browser. It goes to the disk, and is never held in memory."""

MAX_JSON_BYTES = 64 * 1024
"""The largest request to the API. Checking JSON can take hundreds of times its size in memory."""

MAX_VISITORS_BYTES = 16 * 1024
"""The largest request from a table's phone or a visitor."""

MAX_LINE_LENGTH = 100_000
"""The longest line of a text file, in characters. XML and LIN, which may be one line, are exempt."""

MAX_BOARD_NUMBER = 9_999
MAX_BOARDS = 10_000
"""The most deals in one file."""

MAX_BOX_BOARDS = 128
"""The highest board number on a tray, and so in a session."""

MAX_TABLES = 100
"""The most tables in one section's movement."""

MAX_SECTIONS = 52
MAX_SESSION_PAIRS = 2_000
"""The most sections, and the most pairs, that a file may bring into a stored session."""

MAX_LINES = 250_000
"""The most traveller lines in one file."""

MAX_MATCHES = 5_000
MAX_MATCH_BOARDS = 2_048
MAX_BOARDS_IN_MATCHES = 100_000
"""The most matches in one file, the most boards in one of them, and the most in all of them."""

MAX_SESSION_LINES = 20_000
"""The most lines that a file may bring into a stored session."""

MAX_NAME_LENGTH = 200
MAX_PATH_LENGTH = 1_000

MAX_PAGE_STREAMS = 200
"""The most visitors' pages that update by themselves at one time, and as many again for the director."""

MAX_TABLE_STREAMS = 20
"""The same for the phones at one table."""

MAX_TABLE_PICTURE_BYTES = 16 * 1024 * 1024
"""The largest picture from a table's phone."""

MAX_TABLE_PICTURES = 15
"""The most pictures from one table in five minutes."""

MAX_PICTURES_AT_ONCE = 20
"""The most tables' pictures that are being received or waiting to be read."""
