"""What play keeps in the atlas, and its calendar."""
