"""Losses and optimisers, on a network. `fit.fit_network` is the way in."""
