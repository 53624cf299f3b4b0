"""What the methods that look for the best full board share."""
