"""What a file's suffix says about its form. A suffix that is not here is taken to be that of plain text."""

DELIMITED = (".csv", ".tsv", ".tab", ".psv")
JSON_LINES = (".jsonl", ".ndjson")
JSON = (".json", *JSON_LINES)
WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
PARQUET = (".parquet", ".pq")
MAILBOX = ".mbox"
TABLES = (*DELIMITED, *JSON, *WORKBOOKS, *PARQUET, MAILBOX)

MAIL = ".eml"
HTML = (".html", ".htm", ".xhtml")
MARKED_UP = (MAIL, *HTML)

_FROM_WORD = "Save Word and RTF files as text first, for example with: soffice --headless --convert-to txt:Text FILE..."
_NO_TEXT = ".png .jpg .jpeg .gif .webp .tif .tiff .mp3 .mp4 .wav .db .ini .pyc"
# The forms that wordlab does not read, each with the way to convert it if there is one.
UNREAD: dict[str, str | None] = {
    ".pdf": "Save each PDF file as text first, for example with: pdftotext FILE.pdf",
    **dict.fromkeys((".doc", ".docx", ".odt", ".rtf"), _FROM_WORD),
    **dict.fromkeys((".ppt", ".pptx"), "Export slides as PDF, and then run: pdftotext FILE.pdf"),
    ".epub": "Save each e-book as text first, for example with: pandoc FILE.epub -t plain -o FILE.txt",
    **dict.fromkeys((".msg", ".pst"), "Export Outlook's mail as .eml files, or as one .mbox file."),
    ".numbers": "Export a Numbers document as .xlsx or CSV.",
    **dict.fromkeys((".arrow", ".feather"), "Save an Arrow table as Parquet."),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".zst"), "Unpack an archive first."),
    **dict.fromkeys(_NO_TEXT.split()),
}
