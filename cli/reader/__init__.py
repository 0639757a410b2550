"""Cards from a shoe or a scanner that sends one a line through a serial port."""
