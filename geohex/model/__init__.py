"""What an atlas is: its layers and columns, its rules and options, and the user's edits."""
