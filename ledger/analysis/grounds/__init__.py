"""What reconciles and should still be read. Each module looks for one general way of hiding a loss."""
