"""Paper and publishing: each sheet is a function of pure values that returns a PDF or a page."""
