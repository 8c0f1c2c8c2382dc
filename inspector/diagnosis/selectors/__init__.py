"""What `explain` is made of: splitting a selector, counting its steps, and the rules that mend it."""
