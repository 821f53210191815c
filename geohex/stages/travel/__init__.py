"""The ways between neighbours, the roads over them, and qhexes."""
