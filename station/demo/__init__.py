"""A simulated session in temporary data, made by the same code as a real one."""
