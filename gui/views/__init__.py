"""Widgets that draw results and signal what the user does. They hold no data of their own."""
