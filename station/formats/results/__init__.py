"""USEBIO and PBN results, and the draft that every reader of results fills."""
