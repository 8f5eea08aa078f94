"""A window, its menus and the parts that every page shares."""
