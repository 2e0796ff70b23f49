"""What the measuring workflows share. Nothing here is public."""
