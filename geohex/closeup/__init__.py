"""Close-ups: the inside of a hex, in subhexes."""
