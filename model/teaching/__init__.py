"""The mathematics behind the teaching views."""
