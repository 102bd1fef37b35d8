"""One module for each format of deal file. `station.formats.deal_files` chooses between them."""
