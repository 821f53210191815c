"""The user's own land, lakes, rivers and land cover, in place of the world's."""
