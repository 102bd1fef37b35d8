"""The club and its sessions as the facts leave them, what is secret, and how an action commits."""
