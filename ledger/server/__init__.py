"""The service behind HTTPS, for enrolled terminals."""
