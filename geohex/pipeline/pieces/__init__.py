"""A large map, built in pieces on several cores or machines."""
