"""Writing replies: one loop for evaluation, chat and HTTP."""
