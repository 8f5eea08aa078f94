"""One controller for each page of the side panel."""
