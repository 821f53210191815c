"""Towns, hamlets, their food, and the dungeons between them."""
