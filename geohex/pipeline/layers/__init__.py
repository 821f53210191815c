"""From the stages' arrays to the layers of an atlas."""
