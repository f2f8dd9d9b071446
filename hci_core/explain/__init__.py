"""Questions put to one fitted model: the ranking, a breakdown, advice, trade-offs and sensitivity."""
