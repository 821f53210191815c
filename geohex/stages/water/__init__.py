"""Rivers, wetlands and shores."""
