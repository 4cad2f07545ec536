"""What the live sources share."""
