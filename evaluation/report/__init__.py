"""A study of several fits, and the page that says whether personality helped."""
