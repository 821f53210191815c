"""The plan of a town, village or hamlet. `layout.Town` is its shape, which a close-up draws too."""
