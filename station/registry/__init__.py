"""Physical boards: what each tray holds, and where it is."""
