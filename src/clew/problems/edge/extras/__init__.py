"""Ideas that measured no gain. Their variants keep their names, and no other variant runs this code."""
