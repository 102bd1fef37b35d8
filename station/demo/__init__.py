"""A simulated evening in temporary data, made by the same code as a real one."""
