"""Every read, with who may see what. Start from `access.find_board` and `views.open_view`."""
