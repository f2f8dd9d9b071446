"""The torch model. Every node's value is linear in its own weights, and any value of its parameters is valid."""
