"""Maps for Foundry and Text Mapper."""
