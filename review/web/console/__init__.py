"""The console: pages drawn on the server, and the forms that they post."""
