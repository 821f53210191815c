"""`geohex app`: a local server over the public functions, and the page in `page/` that uses it.

Its HTTP routes are private, and may change in any release.
"""
