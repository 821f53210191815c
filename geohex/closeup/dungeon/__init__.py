"""The floor plan of a dungeon, lair, ruin or hideout: `digging` shapes it and `stocking` fills it."""
