"""Our additions to a key: what a party finds, rolled only when it is asked for."""
