"""One module a command group. Each command parses its arguments, sends the service a request, and replies."""
