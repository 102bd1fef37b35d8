"""The console, the tables' pages and the JSON API: thin faces on the workflows."""
