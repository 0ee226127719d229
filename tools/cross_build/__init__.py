"""What tools/cross is made of."""
