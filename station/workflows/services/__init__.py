"""What runs by itself (the solver, the file watcher, backups), and the doctor."""
