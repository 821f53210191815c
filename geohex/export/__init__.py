"""The atlas for other programs and for players: web, gazetteer, Foundry and Text Mapper."""
